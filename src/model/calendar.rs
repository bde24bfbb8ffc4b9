//! Dates and times in a site's own time zone, as people type them.

use jiff::civil::{Date, Time};
use jiff::fmt::strtime;
use jiff::tz::TimeZone;
use jiff::{ToSpan, ZonedDateTime};
use unicode_normalization::UnicodeNormalization;

use super::time::Timestamp;

const EXAMPLES: &str = "like --at 2027-01-08 19:00 or --at friday 19:00";
const DATE_FORMS: [&str; 6] = [
    "%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y",
];
const TIME_FORMS: [&str; 8] = [
    "%H:%M", "%H:%M:%S", "%H.%M", "%Hh%M", "%Hh", "%I:%M%p", "%I.%M%p", "%I%p",
];

/// A time zone that has an IANA name. The zones are built in, so that all servers of a release agree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Zone(TimeZone);

impl Default for Zone {
    fn default() -> Zone {
        Zone(TimeZone::UTC)
    }
}

impl Zone {
    /// Finds a zone by its name, in any case. The error suggests one.
    pub fn named(name: &str) -> Result<Zone, String> {
        let name = name.trim().replace(' ', "_");
        let found = TimeZone::get(&name).ok();
        found
            .filter(|zone| !zone.is_unknown())
            .map(Zone)
            .ok_or_else(|| {
                let city = |name: &str| name.rsplit('/').next().unwrap_or_default().to_lowercase();
                let mut known = jiff::tz::db().available().map(|it| it.to_string());
                let example =
                    known.find(|it| strsim::damerau_levenshtein(&city(it), &city(&name)) < 2);
                format!(
                    "no time zone is called {name:?}; give an IANA name, like {:?}",
                    example.as_deref().unwrap_or("Europe/Berlin")
                )
            })
    }

    pub fn name(&self) -> &str {
        self.0.iana_name().unwrap_or("UTC")
    }

    /// Returns an instant as the clocks of this zone show it.
    pub fn local(&self, time: Timestamp) -> ZonedDateTime {
        let instant = jiff::Timestamp::from_millisecond(time.0);
        instant
            .unwrap_or_default()
            .to_zoned_datetime(self.0.clone())
    }

    /// Returns when a date's clocks show this hour.
    pub fn hour_on(&self, date: Date, hour: i8) -> Timestamp {
        let local = date.at(hour, 0, 0, 0).to_zoned_datetime(self.0.clone());
        local.map_or(
            Timestamp(i64::MAX * i64::from(date.year().signum())),
            |it| Timestamp::from(&it),
        )
    }

    /// Reads a time that is still to come. With no date, or with only a weekday, it is the next such
    /// time. The error is a sentence with the cause and an example.
    pub fn parse_future(&self, text: &str, now: Timestamp) -> Result<Timestamp, String> {
        let text = text.nfkc().collect::<String>().replace(['"', '\''], " ");
        let time = match text.trim().parse::<jiff::Timestamp>() {
            Ok(with_offset) => Timestamp(with_offset.as_millisecond()),
            Err(_) => self.parse_local(&text.to_lowercase(), &self.local(now))?,
        };
        if time <= now {
            let now = self.local(now).strftime("%Y-%m-%d %H:%M");
            return Err(format!(
                "That time has passed: it is now {now} in {}. Give a later one, like --at tomorrow 19:00.",
                self.name()
            ));
        }
        Ok(time)
    }

    fn parse_local(&self, text: &str, now: &ZonedDateTime) -> Result<Timestamp, String> {
        let mut words = words_of(text);
        let time_of = |word: &String| {
            TIME_FORMS
                .iter()
                .find_map(|it| Time::strptime(it, word).ok())
        };
        let time = words.iter().rev().find_map(time_of);
        let time = time.ok_or(format!(
            "That has no time of day that can be read. Give one {EXAMPLES}."
        ))?;
        words.retain(|word| time_of(word) != Some(time));
        if words.iter().any(|word| word == "next") {
            return Err(format!(
                "`next` can mean either of two weeks. Leave it out or give the date, {EXAMPLES}."
            ));
        }

        let is_past = |date: &Date| date.to_datetime(time) <= now.datetime();
        let mut coming = now.date().series(1.day()).skip_while(is_past).take(7);
        let weekday_of = |word: &String| {
            let word = word.strip_suffix('s').unwrap_or(word);
            let parsed = strtime::parse("%A", word).or_else(|_| strtime::parse("%a", word));
            parsed.ok()?.weekday()
        };
        let weekday = words.iter().find_map(weekday_of);
        words.retain(|word| weekday_of(word).is_none());
        let text = words.join(" ");
        let in_year = |year| parse_date(&format!("{text} {year}"), now.date()).ok();
        let date = match &*text {
            "" => coming.find(|date| weekday.is_none_or(|it| it == date.weekday())),
            _ => (parse_date(&text, now.date()).ok())
                .or(in_year(now.year()).filter(|date| *date >= now.date()))
                .or(in_year(now.year() + 1)),
        };
        let date = date.ok_or(format!(
            "There is no such date. Give a weekday, or a date year first, and no zone, {EXAMPLES}."
        ))?;
        if weekday.is_some_and(|it| it != date.weekday()) {
            let actual = date.strftime("%A");
            return Err(format!(
                "{date} is a {actual}. Give only one of the two, {EXAMPLES}."
            ));
        }
        let local = self
            .0
            .to_ambiguous_zoned_datetime(date.to_datetime(time))
            .unambiguous();
        local.map(|it| Timestamp::from(&it)).map_err(|_| {
            format!(
                "The clocks of {} change on {date}, and skip or repeat that time. Give another, like --at {date} 19:00.",
                self.name()
            )
        })
    }
}

/// Splits text into the words that matter, with `am` or `pm` joined to its hour.
fn words_of(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in text.split([' ', ',']) {
        let starts_with_digit = word.starts_with(char::is_numeric);
        match (word, words.last_mut()) {
            ("" | "at" | "on" | "this", _) => {}
            ("noon", _) => words.push("12:00".to_owned()),
            ("am" | "pm", Some(hour)) => hour.push_str(word),
            _ if starts_with_digit && word.contains('-') => {
                words.extend(word.split('t').map(str::to_owned))
            }
            _ if starts_with_digit => {
                let ordinal = ["st", "nd", "rd", "th"]
                    .iter()
                    .find_map(|it| word.strip_suffix(it));
                words.push(ordinal.unwrap_or(word).to_owned());
            }
            _ => words.push(word.to_owned()),
        }
    }
    words
}

/// Reads a date. One that starts with a day and a month in figures is refused, since countries differ
/// on their order.
pub(crate) fn parse_date(text: &str, today: Date) -> Result<Date, &'static str> {
    let date = match &*text.to_lowercase() {
        "yesterday" => today.yesterday().ok(),
        "today" | "tonight" => Some(today),
        "tomorrow" => today.tomorrow().ok(),
        text => DATE_FORMS
            .iter()
            .find_map(|it| Date::strptime(it, text).ok()),
    };
    let has_whole_year = |date: &Date| (1000..9999).contains(&date.year());
    date.filter(has_whole_year)
        .ok_or("give a date year first, like 2027-01-08, or today")
}

impl From<&ZonedDateTime> for Timestamp {
    fn from(local: &ZonedDateTime) -> Timestamp {
        Timestamp(local.timestamp().as_millisecond())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Noon in Berlin, on Monday the 4th of January 2027.
    const NOW: Timestamp = Timestamp(1_799_060_400_000);

    fn parse(text: &str) -> Result<String, String> {
        let berlin = Zone::named("europe/berlin").unwrap();
        berlin.parse_future(text, NOW).map(Timestamp::rfc_3339)
    }

    #[test]
    fn times_are_read_as_people_type_them() {
        for text in [
            "2027-01-08T19:00",
            "2027-01-08 19:00",
            "2027/1/8 19:00:00",
            "2027-01-08T18:00:00Z",
            "2027-01-08T13:00-05:00",
            "friday 19:00",
            "\"Friday 19：00\"",
            "7 PM on fri",
            "8 jan 19.00",
            "fridays 19h",
            "Friday 8 January 2027 at 19:00",
            "Jan 8th, 7:00pm",
        ] {
            assert_eq!(parse(text).as_deref(), Ok("2027-01-08T18:00:00Z"), "{text}");
        }
        for (text, time) in [
            ("19:00", "2027-01-04T18:00:00Z"),
            ("9:30", "2027-01-05T08:30:00Z"),
            ("monday 19:00", "2027-01-04T18:00:00Z"),
            ("monday 12:00", "2027-01-11T11:00:00Z"),
            ("tomorrow 12am", "2027-01-04T23:00:00Z"),
            ("2 jan 19:00", "2028-01-02T18:00:00Z"),
            ("2027-07-02 19:00", "2027-07-02T17:00:00Z"),
        ] {
            assert_eq!(parse(text).as_deref(), Ok(time), "{text}");
        }
    }

    #[test]
    fn a_wrong_time_gets_its_cause_and_an_example() {
        for (text, cause) in [
            ("friday", "no time of day"),
            ("friday 25:00", "no time of day"),
            ("8/1/2027 19:00", "year first"),
            ("27-01-08 19:00", "year first"),
            ("2027-02-30 19:00", "no such date"),
            ("9999-12-31 23:59", "no such date"),
            ("next friday 19:00", "two weeks"),
            ("friday 19:00 CET", "no zone"),
            ("thursday 2027-01-08 19:00", "is a Friday"),
            ("today 11:00", "now 2027-01-04 12:00 in Europe/Berlin"),
            ("2027-03-28 02:30", "skip or repeat"),
            ("2027-10-31 02:30", "skip or repeat"),
        ] {
            let error = parse(text).unwrap_err();
            assert!(
                error.contains(cause) && error.contains("like --at"),
                "{text}: {error}"
            );
        }
        assert!(Zone::named("Tokio").unwrap_err().contains("Asia/Tokyo"));
        assert_eq!(
            Zone::named("america/new york").unwrap().name(),
            "America/New_York"
        );
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn no_text_panics(text in "((9999|-9999|2027)-12-31|fri|[0-9]{1,5}|am|:|t|z|é| ){0,8}") {
            if let Ok(time) = Zone::default().parse_future(&text, NOW) {
                prop_assert!(time > NOW);
            }
        }
    }
}

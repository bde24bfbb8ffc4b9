### English. This file decides which messages there are, and every other has the same ones.
###
### A group's limit is in terminal cells, for each line, where a Chinese character takes two. It is
### tested with long values for the variables, such as a name of 16 cells and a score of 123,456.

## The name of this language, in itself. At most 12 cells.

language-name = English

## Kinds of game, as tabs and titles. At most 8 cells.

mode-classic = classic
mode-three = 3x3
mode-five = 5x5
mode-six = 6x6
mode-retro = retro
mode-step = step
mode-daily = daily
mode-race = race
mode-rating = rating
mode-bot = bot

## Directions. At most 6 cells.

direction-up = up
direction-down = down
direction-left = left
direction-right = right

## Each kind of game in a sentence. At most 62 cells.

rules-classic = The 4×4 game as you know it.
rules-three = Nine cells. Short and unforgiving.
rules-five = More room, and much bigger tiles.
rules-six = So much room that it hardly ends.
rules-retro = More 4s, and merges score half.
rules-step = Tiles move one cell at a time, and new tiles grow.
rules-daily = One attempt, the same tiles for everyone, until midnight UTC.
rules-race = 3 minutes, the same tiles for all. The highest score wins.

## Figures and short phrases. At most 18 cells.

moves =
    { $count ->
        [one] { $count } move
       *[other] { $count } moves
    }
players =
    { $count ->
        [one] { $count } player
       *[other] { $count } players
    }
place-of =
    { NUMBER($rank, type: "ordinal") ->
        [one] { $rank }st
        [two] { $rank }nd
        [few] { $rank }rd
       *[other] { $rank }th
    } of { $total }
rank-of = { $rank } of { $total }
move-of = move { $number } of { $total }
mode-of-bot = { $mode } (bot)
header-playing = { $count } playing
header-watching = { $count } watching
deleted-player = deleted player
house-bot-short = { $level } bot
strip-score = Score { $score }
strip-rival = rival { $score }
rival-blocked = { $score } blocked
rival-stopped = { $score } finished
rival-resigned = { $score } resigned
wins =
    { $count ->
        [one] { $count } win
       *[other] { $count } wins
    }
length-minutes = { $count } min
length-seconds = { $count } s
format-goal = first to { $tile }
format-no-goal = best score
round-of = round { $number } of { $count }
rounds =
    { $count ->
        [one] { $count } round
       *[other] { $count } rounds
    }
points = { $count } points
weekday =
    { $number ->
        [1] Mon
        [2] Tue
        [3] Wed
        [4] Thu
        [5] Fri
        [6] Sat
       *[7] Sun
    }
weekday-and-time = { $day } { $when }
event-daily = every day
event-weekly = every week
event-on = on now
event-in = in { $minutes } min
league-from = from { $day }
league-until = until { $day }
days =
    { $count ->
        [one] { $count } day
       *[other] { $count } days
    }
split-first = { $tile } in { $clock }
top-all-time = TOP · all time
top-week = TOP · this week
top-day = TOP · today
blunders =
    { $count ->
        [one] { $count } blunder
       *[other] { $count } blunders
    }
mistakes =
    { $count ->
        [one] { $count } mistake
       *[other] { $count } mistakes
    }
inaccuracies =
    { $count ->
        [one] { $count } inaccuracy
       *[other] { $count } inaccuracies
    }
review-accuracy = Accuracy { $percent }
review-turning-point = Turning point
review-before = BEFORE
review-played = PLAYED { $move }
review-better = BETTER { $move }
review-line = Better: { $moves }
review-played-text = Played: { $move }.
review-move = Move { $number }
review-new-tile = A NEW { $tile }
puzzle-rating = Rating { $rating }

## Values in narrow columns. At most 11 cells.

hours-and-minutes = { $hours }h { $minutes }m
house-bot = house bot
level-novice = novice
level-casual = casual
level-steady = steady
level-skilled = skilled
level-expert = expert
level-master = master
level-elite = elite
lobby-host = host
legend-playing = ● playing
in-progress = in progress
daily-not-played = unplayed
daily-started = started
daily-played = played
not-yet = not yet
period-all-time = all time
period-week = this week
period-day = today
to-tile = to { $tile }
own-mark = ← you
challenges-quick-match = quick match
challenges-attempted = you ran it
standings-challenger = challenger
standings-resigned = resigned
outcome-called-off = called off
outcome-void = void
lobby-ready = ● ready
league-evening = evening
league-month = this month
league-last-month = last month
more-below = ↓ more
too-small-short = too small
grade-best = best
grade-good = good
grade-inaccuracy = inaccuracy
grade-mistake = mistake
grade-blunder = blunder

## Labels above figures and columns. At most 7 cells.

label-score = SCORE
label-best = BEST
label-moves = MOVES
label-ends-in = ENDS IN
label-mode = MODE
label-final = FINAL
label-time = TIME
label-place = PLACE
label-player = PLAYER
label-tile = TILE
label-game = GAME
label-games = GAMES
label-mean = MEAN
label-rating = RATING
label-puzzles = PUZZLES
label-puzzle = PUZZLE
label-races = RACES
label-streak = STREAK
label-reached = REACHED
label-id = ID
label-to-beat = TO BEAT
label-room = ROOM
label-code = CODE
label-note = NOTE
label-points = POINTS
label-wins = WINS
label-when = WHEN
label-format = FORMAT

## Longer labels. At most 13 cells.

label-started = STARTED (UTC)
label-accuracy = ACCURACY
label-fastest = FASTEST
label-races-won = RACES WON
label-your-wins = YOU WON

## What a key does, after its name in the footer. At most 12 cells.

key-move = move
key-choose = choose
key-new = new
key-top = top
key-review = review
key-replay = replay
key-copy = copy
key-copy-command = copy command
key-share = share
key-menu = menu
key-help = help
key-quit = quit
key-back = back
key-yes = yes
key-no = no
key-done = done
key-cancel = cancel
key-open = open
key-change = change
key-play = play
key-run = run it
key-watch = watch
key-view = view
key-mode = mode
key-scroll = scroll
key-bots = bots
key-period = week or all
key-friends = friends
key-fastest = fastest
key-scores = scores
key-earlier = day before
key-later = day after
key-smaller = smaller tile
key-larger = larger tile
key-profile = profile
key-follow = follow
key-unfollow = unfollow
key-news = news
key-ready = ready
key-rematch = rematch
key-race-again = race again
key-good-game = good game
key-own-game = your game
key-invite = invite
key-begin = begin
key-remove = remove
key-lock = lock
key-unlock = unlock
key-league = league
key-next-round = next round
key-span = period
key-join = join
key-join-next = join next
key-only-watch = only watch
key-unblock = unblock
key-block = block
key-leave = leave
key-finish = finish
key-resign = resign
key-more-races = more races
key-undo = undo
key-hint = hint
key-blunders = blunder stop
key-hints-on = hints on
key-pause = play/pause
key-step = step
key-speed = speed
key-seek = seek
key-retry = try again
key-mistakes = mistakes
key-summary = summary
key-moment = show
key-boards = boards
key-next = next
key-compare = compare
key-before = before
key-play-again = play again

## What a key does, on a card or after a game. At most 24 cells.

key-take-back = take it back
key-ask-coach = ask the coach
key-copy-result = copy your result
key-next-daily = play today's

## Titles in the header. At most 40 cells.

title-menu = menu
title-modes = modes
title-settings = settings
title-help = help
title-share = your daily
title-share-game = share
title-link = link
title-name = name
title-daily = daily { $day }
title-practice = practice
title-race-friends = race friends
title-room = race { $room }
title-league = league { $room }
title-challenge = challenge { $code }
title-challenges = challenges
title-standings = standings · { $code }
title-leaderboard = leaderboard
title-leaderboard-of-bots = top bots
title-fastest = fastest
title-among-friends = { $title } · friends
title-profile = { $name }'s profile
title-friends = friends
title-news = news
title-my-games = my games
title-watch = watch
title-watching = watching { $name }
title-watching-room = watching race { $room }
title-watching-bot = watching { $name }'s bot
title-replay = replay of { $name }
title-review = review
title-review-of = review of { $name }'s { $score }
title-puzzles = puzzles
title-puzzle = puzzle { $number } · { $mode }

## The menu's groups and entries, and the settings and their values. At most 12 cells.

menu-play = PLAY
menu-compete = COMPETE
menu-you = YOU
menu-modes = Modes
menu-daily = Daily
menu-practice = Practice
menu-puzzles = Puzzles
menu-race = Race
menu-quick-match = Quick match
menu-room = Room
menu-challenges = Challenges
menu-league = League
menu-events = EVENTS
menu-watch = Watch
menu-leaderboard = Leaderboard
menu-profile = Profile
menu-my-games = My games
menu-settings = Settings
setting-name = Name
setting-language = Language
setting-theme = Theme
setting-colours = Colours
setting-animation = Animation
setting-mouse = Mouse
setting-keys = Keys
setting-ascii = ASCII
setting-offers = Race offers
setting-privacy = Privacy
setting-link = Link
value-auto = automatic
value-on = on
value-off = off
value-dark = dark
value-light = light
value-colour-blind = colour-blind
value-true-colour = true colour
value-indexed = 256
value-sixteen = 16
value-no-colour = none
value-public = public
value-private = private

## What each entry and setting is for. At most 42 cells.

about-modes = classic, 3x3, 5x5, 6x6, retro, step
about-daily = the same tiles for everyone, one attempt
about-practice = unranked, with undo and hints
about-puzzles = find the one good move
about-race = a quick match, friends, or past races
about-quick-match = a rated race; play on while you wait
about-room = with friends, in a room of your own
about-challenges = run a past race against its ghosts
about-league = what a room's races add up to
about-watch = games being played now
about-leaderboard = scores, times, ratings and past dailies
about-profile = your rating, records, friends and news
about-my-games = replays and reviews
about-name = what others call you
about-link = play as yourself from another machine
about-settings = your name, language, theme and privacy
about-language = automatic follows your computer
about-theme = automatic follows your terminal
about-colours = choose fewer if the tiles look wrong
about-animation = tiles slide, pop and grow
about-mouse = drag or tap an edge to move; click to pick
about-keys = wasd moves on QWERTY, and zqsd on AZERTY
about-ascii = no block, box or arrow characters
about-offers = a line below the board when someone asks
about-public = others can watch you play
about-private = nobody can watch you play

## Labels of a result's figures. At most 5 cells.

result-score = Score
result-rank = Rank
result-tile = Tile
result-moves = Moves
result-time = Time

## Lines that must fit the narrowest terminal. At most 24 cells.

result-over = Game over
result-won = Game over, and you won!
result-day-ended = The day has ended
result-short = Game over · { $score }
result-rank-short = Rank { $rank } of { $total }
win-title = 2048! You win!
win-short = Any key plays on.
welcome-shortest = Press m to rename.
guest-note-short = Guest · pass: press ?
modes-note = Each keeps its own game.
my-games-removed = { $id } removed
lobby-runners = RUNNERS · { $count } of { $limit }
lobby-runners-locked = RUNNERS · { $count }, locked
house-bot-of-level = house bot ({ $level })
offer-shortest = x races { $name }
offer-waiting-shortest = Waiting · x stops
race-blocked-short = You are blocked.
race-at-goal-short = You made it in { $clock }.
race-absent-short = You did not start.
race-goal-short = First to { $tile } wins.
round-starts-short = Round { $count } in { $clock }
round-last-short = The event is over.
event-line-short = event { $when }
league-empty = No races count yet.
race-unnamed = a race
watch-joins-next-short = You are in the next one.
race-won-short = You lead. f finishes.
race-resigned-short = You have resigned.
daily-line-short = o daily: { $state }
news-waiting = News: see your profile
own-place = You are { $place }.
rating-chart = rating, { $low } to { $high }
progress-chart = scores, up to { $score }
accuracy-chart = accuracy, { $first } to { $last }
standings-rating = Rating { $before } → { $after } ({ $change })
standings-won = You win!
standings-place = You came { $place }.
standings-winner = { $name } wins.
standings-nobody = Nobody scored.
reason-short = It does not count.
standings-winner-gone = The winner is not shown.
standings-would-place = You would be { $place }.
standings-void = The race is void.
standings-called-off = The race is called off.
standings-pending = Waiting for the result.
standings-tie = In a tie, sooner wins.
coach-thinking = The coach is thinking.
review-cancelled = Review cancelled.
review-verdict = Move { $number }: { $grade }
puzzle-question = Find the one good move.
puzzle-right = Solved!
puzzle-wrong = Missed. Best: { $direction }.

## Lines in the panel beside the board. At most 35 cells.

result-best = Your best yet!
result-not-best = Ranked by your best, { $best }.
result-unranked = This game is not ranked.
win-text =
    Score { $score }, and more to come.
    Any key plays on.
daily-streak =
    { $streak ->
        [0] Move to start a streak.
        [one] Streak: { $streak } day
       *[other] Streak: { $streak } days
    }
daily-next = Streak { $streak } · next daily in { $time }
top-empty = Make a move, and be the first.
split-to-beat = Your fastest { $tile }: { $clock }
split-faster = { $tile } in { $clock } · best by { $gap }
split-slower = { $tile } in { $clock } · { $gap } behind
daily-line-unplayed = today's daily is unplayed
daily-line-started = your daily waits at { $score }
daily-line-played = daily: { $score } · { $rank } of { $total }
event-line = { $room }: { $when }
news-lead-short = { $name } took your lead.
news-friend-short = { $name } passed you.
news-ghost-short = { $name } beat your ghost.
news-top-ten-short = You fell to rank { $rank }.
news-daily-short = Last daily: { $rank } of { $total }
news-race-short = Last race: { $rank } of { $total }
name-and-more = { $name } and { $count } more
race-against = the race against { $name }
race-in-room = the race in { $room }
news-race-uncounted-short = Your last race did not count.
hint-best = Best move: { $direction }
review-chart-order = HOW THE BOARD STOOD
review-chart-chance = CHANCE OF THE NEXT TILE
practice-stopped = That is a blunder.
replay-playing = Playing · { $speed }×
replay-paused = Paused · { $speed }×
replay-ended = The end
welcome-short = You are { $name }; m renames
offer-short = Press x to race { $name }.
offer-waiting-short = Waiting for a rival. x stops.

## Cards over the board: a title, and then its lines. At most 28 cells.

ask-new-game = Start a new game?
ask-new-game-text = This one ends here.
ask-leave-race = Leave the race?
ask-leave-race-text = The clock keeps running.
ask-resign = Resign the race?
ask-resign-text =
    You come behind all
    who stay in it.
ask-resign-rated =
    It counts as a loss,
    and lowers your rating.
ask-resign-early =
    It is a loss, or a call-off
    if your rival never moved.
ask-resign-unstarted =
    You have not moved,
    so it is called off.
ask-resign-void = It does not count anyway.
ask-finish = Finish now?
ask-finish-text = Your score stays { $score }.
ask-race = Race { $name }?
ask-race-rated =
    The race is rated.
    Your game waits.
ask-race-unrated =
    The race is not rated.
    Your game waits.
ask-daily = Open today's daily?
ask-daily-text =
    You have one attempt.
    This game waits.
ask-race-again = Race again?
ask-stop-waiting = Stop waiting?
ask-good-game = Say "good game"?
ask-invite = Invite them to race?
ask-begin = Begin the race?
ask-event = Join the event?
ask-event-text =
    It is in the room
    { $room }.
    Your game will wait.
ask-format = Change the format?
ask-format-text =
    This holds for the rest
    of the evening.
ask-begin-early =
    Those who come later
    will miss this round.
countdown-score = Highest score wins.
ask-brushed-text =
    That key came in the
    midst of your moves.
ask-remove = Remove this runner?
ask-remove-text =
    { $name }
    stays out of this series.
ask-azerty = AZERTY keyboard?
ask-azerty-text =
    Move with Z Q S D,
    and quit with Ctrl-C.
taken-title = Playing elsewhere
taken-text =
    This game is now open
    in another terminal.
countdown-title = Starting in { $seconds }
countdown-text =
    { $mode }, { $length }.
    The same tiles for all.
    { $winner }
watch-sealed = Sealed
watch-sealed-text =
    { $name } is playing
    today's daily.
watch-private = Private
watch-private-text =
    { $name } now
    plays in private.

## Notices above the footer, and lines of pages. At most 76 cells.

welcome = You appear as { $name }. Press m to change your name.
welcome-guest = You are { $name }, a guest. Press ? for your pass, or m to rename.
guest-note = You are a guest. Press ? for your pass.
server-restarts = This server restarts soon, after any race. Your game is kept.
server-restarts-short = Restarting soon
announcement = Admin: { $text }
banner-more = ? more
with-reason =
    { $text }
    Reason: { $reason }
contact = Contact: { $contact }
waiting = Waiting. Ctrl-C leaves.
loading = Loading...
other-script = That key does nothing here. Use the arrow keys.
too-small = Terminal too small. It needs { $size }.
copied = Copied, if your terminal allows it.
copied-and-selectable = Copied, if your terminal allows it. For 10 seconds, a drag selects it.
no-undo = This game is ranked. Undo and hints are in practice: press m.
ended-elsewhere = That game ended in the other terminal. This is your next one.
game-removed = An admin took this game off the leaderboards.
daily-already-played = You have already played today's daily. The next starts at midnight UTC.
daily-one-attempt = The daily is one attempt. Press m for other games.
daily-unfinished = There is a result to copy once the game is over.
practice-note = Nothing is ranked. i hints, e keeps hints on, and b stops you at a blunder.
accuracy-trend = Accuracy in { $mode }: { $trend }
practice-stops-off = The coach will let blunders pass.
practice-stops-on = The coach will stop you at a blunder.
practice-hints-off = Hints are off.
practice-hints-on = Hints stay on.
practice-insist = Press { $move } again to play it.
hint-scale = A player's chance of { $goal } after each move.
review-no-moves = That game has no moves to review.
review-no-better = The coach sees no better move.
review-story =
    { $moves ->
        [one] Reached { $tile } in a game of { $moves } move.
       *[other] Reached { $tile } in a game of { $moves } moves.
    }
review-peak = The chance of { $goal } peaked at { $percent }%, on move { $number }.
review-no-moments = No move of this game cost much.
review-fell = The chance of { $goal } fell from { $before }% to { $after }%.
review-chance = The chance of { $goal } is { $percent }%.
luck-ended = Bad luck: the new { $tile } left no move.
luck-forced = Bad luck: the new { $tile } forced the { $largest } out of its corner.
luck-corner = Bad luck: the new { $tile } took the corner beside the { $largest }.
luck-in-the-way = Bad luck: the new { $tile } came where it was in the way.
why-close = This is nearly as good as the best move.
why-worse = This leaves a weaker position.
why-ends = This ends the game, whichever tile comes.
why-tiles-end =
    { $times ->
        [one] { $times } in { $of } new tiles now ends the game.
       *[other] { $times } in { $of } new tiles now end the game.
    }
why-risk = The risk of losing within { $moves } moves is now { $percent }%.
why-corner = This pulls the { $tile } out of its corner.
why-forced =
    { $times ->
        [one] { $times } in { $of } new tiles now forces the { $tile } out of its corner.
       *[other] { $times } in { $of } new tiles now force the { $tile } out of its corner.
    }
why-forced-surely = The { $tile } must now leave its corner.
why-merge = This misses a merge of two { $tile }s.
why-line-up = This fails to line up two { $tile }s for a merge.
why-misses-corner = The { $tile } could have gone to a corner.
why-separates = This leaves the { $tile } cut off from the { $larger }.
why-home-row = This leaves a gap in the edge that holds the { $tile }.
why-traps = This leaves one { $tile } walled in among larger tiles.
why-wedges = This leaves one { $tile } wedged between the { $one } and the { $other }.
why-crowds =
    { $count ->
        [one] This leaves { $count } cell empty instead of { $better }.
       *[other] This leaves { $count } cells empty instead of { $better }.
    }
puzzle-own = From one of your own games.
puzzle-own-played = At move { $number } of your game, you played { $direction }.
puzzle-coachs = From a simulated player's game.
puzzle-missed = You missed this one before, so it does not count.
puzzle-illegal = Nothing can move { $direction } here.
puzzle-only-move = This is the one good move. Try the others to see why.
puzzle-after = The board after { $direction }.
race-is-running = Your race's clock is running. Esc goes back to it.
race-blocked = You are blocked at { $score }, now { $place }.
race-at-goal = You made { $tile } in { $clock }, now { $place }.
race-absent = You made no move in the first minute, so the race goes on without you.
round-starts = Round { $number } of { $count } starts in { $clock }, with whoever is here.
round-next = Round { $number } of { $count } starts in { $clock }. Stay, and you are in it.
round-next-if-asked = Round { $number } of { $count } starts in { $clock }. Press r to join.
round-next-behind = Round { $number } of { $count } starts in { $clock }. You will be taken there.
round-waits = Round { $number } of { $count } waits for its first runner.
round-won = The event is over, and { $name } wins the evening.
lobby-event-gone = The event is off, so this is now an ordinary lobby.
watch-some-private = Runners in private: { $count }. The places here leave them out until the end.
round-last = The event is over. Press e for the evening's table.
event-next = Next event: { $when }. Only its rounds count for the league.
lobby-format-changed = The format is now { $format }.
lobby-format-kept = This room has its format already, and only a host can change it.
league-hint = Type the name of a room that has had races.
league-only-rounds = Only the rounds of this room's events count.
league-rule =
    A race's winner gets 100 points, its last 10, and the rest an even spread.
    Only those who score are counted, and one who scores alone gets 10.
watch-nobody = Nobody is in this room yet. Its races will show here.
watch-how-to-join = To join:
watch-next-event = Next event: { $event }
watch-evening = The evening's table
race-cut = An outage cut this race, so it does not count. Play on, or press r to leave.
race-won = Nobody can catch you. Play on for the score, or press f to finish.
race-resigned = You resigned at { $score }, now { $place }.
race-rated-against = A rated race against { $name } · { $rating }
good-game-from = "Good game," says { $name }.
good-game-from-many = "Good game," say { $name } and { $count } more.
offer-to-anyone = { $name } ({ $rating }) wants a race. Press x to answer; your game waits.
offer-invitation = { $name } ({ $rating }) invites you to a race. Press x to answer.
offer-looking = Looking for a rival, for 10 seconds at most. Play on, or press x to stop.
offer-waiting-for = Waiting for { $name } to accept. Play on, or press x to stop.
offer-unanswered = No race with { $name } this time.
offer-closed = No longer looking for a rival.
race-already-run = You have already run this race, and each gets one attempt. Press r for more.
reason-absent = { $name } made no move in { $seconds } seconds, so the race does not count.
reason-left = { $name } left before two had moved, so the race does not count.
reason-not-started = Fewer than two ran, so the race does not count.
reason-outage = An outage of the server cut the race, so it is unrated and does not count.
standings-nothing-to-share = There is no run here to share yet.
share-race-hint = Anyone can run the same tiles against these ghosts:
rematch-gathering = { $count } waiting for a rematch. Press r to join.
rematch-starting = The rematch starts in { $seconds }. Press r to join.
rematch-started = The rematch has started. Press r to watch it, and to join the next.
rematch-gathering-behind = The others want a rematch. Esc goes back to the standings, where r joins.
rematch-started-behind = The rematch has started. Esc goes back to the standings, where r watches.
lobby-invitation = Send your friends this command:
lobby-invitation-locked = The room is locked. Once it is unlocked, friends join with:
lobby-starting = Waiting for { $names }. Starting in { $seconds } at the latest.
lobby-opening = The race is about to start.
lobby-press-enter = Press Enter when you are ready.
lobby-waiting-for-friend = Waiting for a friend to join.
lobby-waiting-for = Waiting for { $names } to come back.
lobby-waiting-for-all = { $count } of { $total } ready. It starts when all are, or when the host begins.
lobby-host-may-begin = { $count } of { $total } ready. Press b to begin without the others.
lobby-host-may-begin-without = Waiting for { $names }. Press b to begin now.
lobby-choose-first = Choose a runner with ↑ and ↓, and then press r.
lobby-left-out = The race began before you were ready. You will be in the next race's lobby.
lobby-displaced = You are no longer in this lobby. Press Enter to join it again.
room-question = What is the room called?
room-hint = Enter takes this name. Or type your own, or the one that a friend gave you.
room-rule = A room's name is 1 to 20 letters, digits or hyphens.
name-question = What should others call you?
name-hint = Any script, no spaces, and 2 to 16 cells wide. Wide characters take two.
name-changed = You are now { $name }.
leaderboard-empty = Nobody has a score here yet.
leaderboard-daily-only = The daily is ranked by day only.
leaderboard-no-weeks = This table is not kept by week.
fastest-empty = Nobody has reached this tile yet.
ratings-empty = Nobody has an established rating yet. It takes about ten quick matches.
friends-hint = Only you so far. To follow someone, press p on their name, and then f.
friends-table-empty = Neither you nor your friends are on this table yet.
profile-empty = No solo games yet.
now-following = You follow { $name }. On any leaderboard, f shows your friends.
no-longer-following = You no longer follow { $name }.
now-blocking = You block { $name }. On their profile, b undoes it.
no-longer-blocking = You no longer block { $name }.
news-lead = { $name } has taken your lead in { $mode }.
news-friend = Your friend { $name } has passed you in { $mode }.
news-ghost = { $name } has beaten your run in { $race }.
news-top-ten = You have dropped out of the top ten in { $mode }, to { $place }.
news-slipped = You have slipped to { $place } in { $mode }.
news-yesterday = You came { $place } in yesterday's daily.
news-daily = You came { $place } in the daily of { $day }.
news-race = You came { $place } in { $race }.
news-race-called-off = Fewer than two ran, so { $race } was called off.
news-race-void = An outage cut { $race }, so it did not count.
news-removed = An admin took your game { $id } (score { $score }) off the leaderboards.
news-restored = An admin put your game { $id } (score { $score }) back on the leaderboards.
news-renamed = An admin changed your name.
news-key-added = An admin gave your account a new key.
my-games-empty = No games yet. Make a move, and your game appears here.
watch-left = { $name } has left. Stay, and you will see them come back.
watch-blocked = Blocked. The standings follow when the race ends.
watch-at-goal = The goal is made. The standings follow when the race ends.
watch-lobby = The race will show here when it starts.
watch-joins-next = This race has started. You will be in the lobby for the next.
watch-leader = You are watching { $name }.
watch-rematch = { $count } waiting for the next race. It will show here.
watch-all-private = All these runners play in private. The standings will show here.
watch-over = Game over. Their next game will show here.
link-instruction = On your other machine, within 10 minutes, run:
link-commands = The commands keys, unlink and forget manage what is linked.
share-hint = You can select it here too, and it stays on your terminal when you quit.
share-game-hint = Anyone can open this link in a browser, and replay your game.
help-goal = Slide the tiles. Equal tiles merge. Make 2048, then keep going.
help-rules = { $mode }: { $rules }
help-guest = You are a guest. This command is your pass; keep it to yourself:
help-account = Your SSH key is your account. Come back with:
help-commands = There are commands too:

## What each key does, in help. At most 68 cells.

help-move = move; so do { $letters }, hjkl and the keypad
help-mouse = a drag on the board moves too, and so does a tap on its edge
help-new = new game, except in a daily or a race
help-top = leaderboards, where ● marks a game that you can watch
help-daily = open today's daily, or the event that the board tells of
help-offer = answer the offer of a race below the board
help-race = in a race: resign, and finish once nobody can catch you
help-profile = the profile of a name in any list, to follow, invite or block them
help-menu = menu: modes, daily, races, watching, your profile, settings
help-practice = undo and hint, in practice; e keeps hints on, b stops blunders
help-redraw = redraw
help-quit = quit; your game is kept, but a race's clock runs on
help-review-step = one move back or on
help-review-mistakes = the moment or the mistake before, or the next one
help-review-pages = a tenth of the game back or on
help-review-boards = the next board, such as the next move of the better line
help-review-retry = show the chosen moment; on its boards, try it again in practice
help-review-replay = replay the game

## Paragraphs, which are wrapped. At most 152 cells.

challenges-empty = No race has finished yet. Run one from the menu, and it waits here for challengers.
watch-empty = Nobody else has a game to watch just now. Games appear here as they start. Meanwhile, press t for the leaderboard, where Enter replays a game.
friends-empty = You follow nobody yet. Press t for the leaderboard, p on a name, and then f. You will be told when a friend passes you.
news-empty = No news yet. It will say when a friend passes you, your ghost is beaten or you lose a top-ten place, and where you came in the daily.
link-effect = Its SSH key will then play as { $name } too. The code works once; keep it to yourself.
help-review = A review gives the chance of making the next tile, for a player of about this one's strength, and shows where that chance fell.
help-review-grades = A mistake is marked ? and a blunder ??. Accuracy runs from 0, for random keys, to 100, for the moves that the coach would make.
help-puzzle = Every move but one is a mistake. Your first move is your answer.
help-puzzle-compare = after your answer, show what each move does and what is wrong with it
help-puzzle-before = show the board before the move
help-puzzle-next = the next puzzle
help-puzzle-rating = A first answer moves your rating, by the puzzle's difficulty. A ? marks a rating from few answers. A missed puzzle returns on another day.
habit-corner = The largest tile was out of the corner for { $percent }% of the moves, against under 10% in careful play. Pick a corner, and keep it there.
habit-lost-corner = The largest tile left its corner on move { $number }, and never came back. When it slips out, get it back before you build again.
habit-home-row = The edge with the large tiles had a gap for { $percent }% of the moves, against under 10% in careful play. Keep that row full, so that it cannot slide.
habit-apart = The two largest tiles were apart for { $percent }% of the moves, against under 10% in careful play. Build the second beside the first.
habit-haste = { $quick }% of the moves made in under { $seconds } s were mistakes, and { $slow }% of the slower ones. Slow down, above all on a crowded board.
habit-tidy = The largest tile was in a corner for { $percent }% of the moves. Keep that up.

## The daily's text to share. At most 60 cells.

share-title = ssh2048 daily { $day }
share-score = Score { $score }
share-score-and-rank = Score { $score } · rank { $rank } of { $total }
share-tile = Largest tile { $tile }
share-tile-and-streak =
    Largest tile { $tile } · streak { $streak ->
        [one] { $streak } day
       *[other] { $streak } days
    }

## What is printed before and after a session. At most 80 cells.

guest-pass-note = You are playing as a guest. Once you have moved, this command brings you back:
members-only = { $site } is for its members.
members-revoked = An admin has ended your membership.
members-games-kept = Your games are kept. `export` gives you a copy, and `forget` erases them.
members-no-key = If you have joined without a key, use the command that you were given then.
members-how-to-join = To join, ask for an invitation, and run this with its code:
terminal-missing = This needs a terminal. Add -t:
terminal-dumb = This terminal (TERM=dumb) cannot draw that screen. Try TERM=xterm.
terminal-without =
    `{ $ssh } plain` plays in lines of text.
    `{ $ssh } help` lists what works without one.
farewell = Thanks for playing, { $name }.
farewell-with-summary = Thanks for playing, { $name }. { $summary }
farewell-score = Score { $score } in { $mode }.
farewell-score-and-rank = Score { $score } in { $mode }, rank { $rank } of { $total }.
farewell-race = Score { $score } in the race. { $verdict }
farewell-racing = Score { $score }, and the race's clock is still running.
farewell-before-result = Score { $score } in the race. Its result will be in your news.
farewell-before-start = Your race had not started.
farewell-kept = Your game is kept.
link-to-replay = Replay:  { $link }
link-to-results = Results:  { $link }
farewell-lost = Sorry: a save failed, so your latest moves are lost.
farewell-at-risk = The server cannot save just now, so your latest moves are not safe yet.
farewell-come-back = Come back with:  { $command }
stop-quit = Interrupted.
stop-connection-lost = The connection was lost.
stop-stalled = Closed, as nothing that was sent to you was being read.
stop-flooded = Closed, as too much input was waiting (over { $limit } KiB). Send it more slowly.
stop-idle = Closed, as you were idle for a while.
stop-shutdown = The server is shutting down. Please come back in a moment.
stop-kicked = An admin ended this session.
stop-banned = You are banned from this server until further notice.
stop-banned-until = You are banned from this server until { $time } UTC.
stop-not-member =
    Only members can play here, and you are not one now. Your games are kept.
    Connect again to see how to join.
stop-forgotten = This player has been deleted.
stop-linked = This player has joined another. Connect again to play as them.
stop-unlinked = This key or pass has been unlinked from its player.
stop-rolled-back = The database lost its latest changes. Connect again to play on from there.
stop-unsaved = Sorry, your latest moves could not be saved. Connect again to play on.

## Refusals. Each names the cause and the cure. At most 100 cells.

guest-rsa-key = You are a guest, as an RSA key of { $bits } bits cannot log in here. Try `ssh-keygen -t ed25519`.
guest-dsa-key = You are a guest, as a DSA key cannot log in here. Try `ssh-keygen -t ed25519`.
guest-unknown-key = You are a guest, as that kind of key cannot log in here. Try `ssh-keygen -t ed25519`.
error-server-full = The server is full. Please try again in a few minutes.
error-address-full = Too many connections from your address. Close one and try again.
error-too-many-logins = Too many logins from your address. Wait a minute and try again.
error-too-many-new-players = Too many new players from your address. Please try again in a few minutes.
error-too-many-hints = Too many hints from your address. Wait a moment and try again.
error-too-many-changes = Too many changes in a short time. Wait a moment and try again.
error-too-many-replays = Too many long games are being replayed just now. Try again in a few minutes.
error-too-many-games = Too many new games in a short time. Wait a moment and try again.
error-too-many-games-from-address = Too many new games from your address. Wait a moment and try again.
error-coach-busy = The coach is busy, try again in a moment.
error-own-ranked-board = That is the board of your ranked game, which gets no help. Review the game when it is over.
error-unavailable = The server cannot reach its database. Try again soon.
error-busy = The server is too busy just now. Try again in a moment.
error-paused = The server cannot save just now, so play is paused.
error-draining = This server restarts soon, so no race starts here. Try again in a moment.
error-newer-game = That game needs a newer server than this one. It is safe; try again in a while.
error-damaged-game = The record of that game is damaged, so it cannot be shown. Others are not affected.
error-damaged = The server cannot read something that it stored, since it is damaged. Tell an admin.
error-rejected = The database would not take that change, so nothing was changed. Tell an admin.
error-player-gone = A player was just linked or deleted, so nothing was changed. Connect again.
error-unknown-pass = That pass is unknown here. Check it, or log in as guest to start afresh.
error-members-only = This site is for its members, so it shows no players or games here.
error-name-space = A name has no spaces. Try - or _ instead.
error-name-short = That is too short. A name is { $min } to { $max } cells wide.
error-name-long = That is too long. A name is { $min } to { $max } cells wide.
error-name-reserved = A name cannot start with "guest-", "id:" or "-". Start it another way.
error-name-taken = That name is taken, or looks like one that is. Try another.
error-name-held = A player had that name lately, and it is held for them for 30 days. Try another.
error-name-blocked = That name is not allowed on this server. Try another.
error-name-retired = An admin has withdrawn that name. Try another.
error-name-staff = That name is reserved for this site's staff. Try another.
error-name-locked = An admin chose your name, and only an admin can change it.
error-word-blocked = { $word } is not allowed, as it holds one of `blocked_names`. Put it another way.
error-text-control = Control characters are not allowed. Use letters, digits or symbols.
error-text-direction = Direction overrides are not allowed. Leave them out.
error-text-invisible = Invisible characters are not allowed ({ $code }). Leave them out.
error-text-unreliable = { $code } does not look the same on all terminals. Leave it out.
error-text-marks = Too many combining marks. Put at most { $limit } on a letter.
error-text-long = That is longer than { $limit } characters, where a wide one counts as two. Shorten it.
error-unknown-player = No player has that name. Check how it is spelt on a leaderboard.
error-unknown-game = No game has that id. Check it against the list of games that it came from.
error-not-playing = { $name } is not playing right now. Try again when they are.
error-private = { $name } plays in private. Each of their games can be replayed once it is over.
error-daily-hidden = Today's daily games are sealed until midnight UTC. Come back then.
error-unfinished = That game is still being played. Try again when it has ended.
error-puzzle-answered = You answered this puzzle in another terminal, so this answer does not count.
error-contested = Your game is being opened somewhere else just now. Try again.
error-taken = This game is now open in another terminal.
error-room-full = That room is full: a race takes { $limit }. Pick another room's name.
error-race-started = The race has started already.
error-room-locked = The host has locked that room. Ask them to unlock it, or pick another name.
error-room-hidden = An admin has closed that room. Pick another name.
error-removed-from-room = The host has removed you from that room. Other rooms and races are open to you.
error-not-host = Only the host can do that. The list shows who that is.
error-nobody-ready = Nobody else is ready yet. A race takes two.
error-runners-coming = The runners of the last round are not all back yet. Try again in a few seconds.
error-unknown-room = No room of that name has had a race or has an event. Check how it is spelt.
error-older-server = Formats and events must wait until every server of this site is upgraded. Try again later.
error-offer-gone = That offer has just closed. Choose Race in the menu to make your own.
error-own-invitation = That is you. Choose Race in the menu to find a rival.
error-no-invitations = { $name } takes no invitations. A room that you agree on still works.
error-absent = { $name } is not here just now. Invite them when they are.
error-racing = { $name } is in a race. Invite them when it is over.
error-too-many-offers = Too many offers of a race in a short time. Wait a moment and try again.
error-too-many-friends = You can follow { $limit } players at most. Unfollow one first.
error-called-off-often = You have called off several races, so your next quick match must wait { $minutes } min.
error-in-race = You are still in this race. Finish it, or press r to resign.
error-link-in-race = One of the two players is in a race or a lobby. Use the code when that is over.
error-in-challenge = Your clock is running in challenge { $code }. Go back to it in Challenges, or wait for its end.
error-too-many-blocks = You can block { $limit } players at most. Unblock one first.
error-unknown-race = No race has that code. Check it against the list of recent races.
error-race-not-over = That race has no result yet. Try again in a few minutes.

## The game in lines of text, which are often read aloud. Commands are typed in English.
## At most 80 cells.

plain-greeting = 2048, { $mode }. You are { $name }.
plain-how-to-play = Type up, down, left or right, and press Enter. Type help for more.
plain-merged = Moved { $direction }; merged { $tiles }; score { $score }; new { $tile } at row { $row }, column { $column }.
plain-moved = Moved { $direction }; no merge; score { $score }; new { $tile } at row { $row }, column { $column }.
plain-no-move = Cannot move { $direction }.
plain-row = Row { $row }: { $tiles }.
plain-column = Column { $column }: { $tiles }.
plain-list = { $start }, { $next }
plain-empty = empty
plain-score = Score { $score }, after { $moves } in { $time }.
plain-score-and-rank = Score { $score }, after { $moves } in { $time }. Your best has rank { $rank } of { $total }.
plain-top-row = { $rank }. { $name }, { $score }.
plain-won = You made 2048, and win! Keep going for more.
plain-game-over = Game over: no move is left. Type new to play again.
plain-one-attempt = The daily is one attempt, so it has no new game.
plain-daily-over = This daily is over. The next starts at midnight UTC. Type top or quit.
plain-new-game = That game ended with { $score }. New game.
plain-taken-back = This game was open in another terminal. It is back here, and now stands so:
plain-out-of-range = Give a number from 1 to { $size }, as in row 2 or column 3.
plain-unknown = That is no command. Type up, down, left, right or help, one on each line.
plain-help =
    Slide the tiles. Equal tiles merge. Make 2048, then keep going.
    { $rules }
    Type one command on each line:
    up, down, left or right, or w, s, a or d: move.
    board: read every row, from the top.
    row 1: read the top row, from the left.
    column 1: read the left column, from the top.
    score: your score, moves, time and rank.
    top: the ten best players.
    new: end this game, and start another, except in the daily.
    quit: leave. Your game is kept.

## The web site's links, buttons and headings. At most 40 cells.

web-skip = Skip to the page
web-sections = Sections
web-copy = Copy
web-copied = Copied
web-copy-link = Copy a link to this move
web-board = Board
web-live = live
web-label-watching = WATCHING
web-label-series = SERIES WINS
web-playing-now = Playing now
web-best-game = The game to beat
web-watch-now = Watch them play
web-watch-replay = Watch the replay
web-other-games = Other games being played
web-top-ten = Top ten
web-all-tables = All leaderboards
web-all-dailies = All results, and past days
web-events = Coming up
web-calendar = Add to your calendar
web-csv = Download as CSV
web-join-room = Race in this room:
web-title-league = League: { $room }
web-latest-games = Latest games
web-latest-races = Latest races
web-game-in-progress = { $mode }, in progress
web-fastest-to = fastest to { $tile }
web-bot-of = { $name }'s bot
web-to-front = Go to the front page
web-page-before = Page before
web-page-next = Next page
web-replay-play = Play
web-replay-pause = Pause
web-move-number = Move
web-move-first = The start
web-move-back = One move back
web-move-forward = One move on
web-spoken-position = Move { $number }, score { $score }

## The titles of its pages. At most 60 cells.

web-title-table = Leaderboard: { $table }
web-title-daily = Today's daily
web-title-game = { $name }: { $score } in { $mode }
web-title-position = { $title }, at move { $number }
web-title-sealed = { $name }: { $score } in today's daily
web-title-race = Race { $code }
web-title-watch = Watch { $name }
web-title-not-found = Not found
web-title-bad-link = That link has a mistake
web-title-hidden = Not on show
web-title-later = Please try again soon
web-title-failed = That cannot be shown

## Its sentences, which browsers wrap. At most 160 cells.

web-tagline = 2048 in your terminal, with leaderboards, races and a daily game. No install, and no sign-up.
web-play = To play, paste this into a terminal:
web-play-daily = To play today's tiles, which are the same for everyone:
web-members-play = This site is for its members, who play with:
web-fingerprints = The first time, ssh asks you to check a fingerprint. Say yes if it is shown here.
web-daily-state = { $players } so far · ends in { $time }
web-sealed = This game is sealed until midnight UTC, since others are still playing the same tiles. Its replay will then be here.
web-rules-rating = Earned in quick matches. It takes about ten to be listed.
web-no-games = No games yet.
web-nobody-playing = There is no game to watch just now.
web-race-winner = { $name } won, with { $score }.
web-race-winner-at-goal = { $name } won, in { $clock }.
web-bad-span = Give one period: evening, month, last-month, or from and to, with from no later than to.
web-race-started = Started at { $date } UTC.
web-race-in-room = Started at { $date } UTC, in the room { $room }.
web-missing-place = A missing place is that of a player who has been banned, deleted or linked.
web-about-table = { $name } leads { $players }. { $rules }
web-about-player = { $name } has scored { $score } in { $mode }. See their records, games and races.
web-about-game = A game of 2048, to replay move by move: largest tile { $tile }, after { $moves } in { $clock }.
web-about-watch = Watch { $name } play 2048, move by move.
web-about-live-games = Choose a name to watch that game as it is played.
web-watch-introduction = Each move shows here as it is made in their terminal.
web-watch-away = { $name } is not playing just now. Stay, and you will see them come back.
web-watch-private = { $name } plays in private.
web-watch-sealed = { $name } is playing today's daily, which is sealed until midnight UTC.
web-watch-closed = This game can no longer be watched.
web-watch-no-script = Reload the page for the latest board, or allow its script to follow each move.
web-offline = The server is busy or out of reach. Trying again…
web-replay-failed = Those moves could not be fetched. Try again in a moment.
web-unknown-page = There is no page at this address. Check the link.
web-unknown-table = There is no such table. The tables are { $tables }.
web-unknown-daily = That day has had no daily. The latest is that of { $day }.
web-bad-switch = For ?{ $name }, give true or false.
web-bad-tile = For ?{ $name }, give a tile from 128 up, like 512 or 2048.
web-bad-day = For ?{ $name }, give a date, like 2026-12-24.
web-bad-number = For ?{ $name }, give a whole number.
web-bad-count = For ?{ $name }, give a whole number from 1 to { $max }.
web-bad-friends = For ?{ $name }, use the command, since the web site has no accounts.
web-bad-options = That table cannot be asked for in this way. Leave out { $options }.
web-page-of = Page { $number } of { $total }, for { $players }.
web-no-rows = This page of the table has nobody on it.
web-provisional = A ? marks a provisional rating. It takes about ten quick matches to settle, and is unsettled again by a year away.
web-unknown-player = No player has that name, or has had it lately. Check the link.
web-unknown-game = No game has that id. Check the link.
web-unknown-race = No race has that code. Check the link.
web-private-game = { $name } plays in private, so this game shows only when it is over.
web-too-many-requests = Too many requests from your address. Wait a moment and try again.
web-busy = The site has too many visitors just now. Try again in a moment.
web-failed = Something went wrong on the server. Try again, and tell an admin if it lasts.

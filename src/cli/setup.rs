//! What `init` and `check` tell the operator.

use std::io::{self, Write};

use anyhow::bail;
use ssh2048::Config;
use ssh2048::internals::{HostCommand, HostError, count};

use super::flags::Flags;

/// Has any server that is running take the new settings, and says what to do next.
pub async fn welcome(
    flags: &Flags,
    config: &Config,
    fingerprint: &str,
    is_installed: bool,
) -> anyhow::Result<()> {
    let reload = HostCommand::new(vec!["reload".to_owned()])?;
    let is_running = match reload.run(config, &mut io::sink(), &mut io::stderr()).await {
        Ok(0) => true,
        Err(HostError::NotRunning(_) | HostError::NoFile(_)) => false,
        Ok(_) => bail!("the settings are written, but the running server has not taken them"),
        Err(error) => {
            bail!("the settings are written, but the running server has not taken them: {error}")
        }
    };
    let is_for_members = ssh2048::check(config).await?.is_members_only;
    let path = flags.settings_path().display();
    let program = match &flags.config {
        _ if is_installed => "sudo ssh2048".to_owned(),
        Some(_) => format!("ssh2048 --config {path}"),
        None => "ssh2048".to_owned(),
    };
    print_rows(
        "The site is ready.",
        vec![
            ("settings", path.to_string()),
            ("host key", config.host_key.display().to_string()),
            ("", fingerprint.to_owned()),
            ("admins", count(config.admins.len() as u64, "admin key")),
            ("access", access(is_for_members)),
        ],
    )?;

    let mut steps = Vec::new();
    if !is_running {
        let has_systemd = is_installed && sd_notify::booted().unwrap_or(false);
        let start = if has_systemd {
            "sudo systemctl start ssh2048"
        } else {
            &program
        };
        steps.push(("Start the server", start.to_owned()));
    }
    if is_for_members {
        steps.push((
            "Add each member",
            format!("{program} admin add NAME KEY.pub"),
        ));
        steps.push((
            "Or make a code to join by",
            format!("{program} admin invite --uses 10"),
        ));
    }
    let port = config.listen.first().map_or(0, |address| address.port());
    steps.push((
        "Play, here or by this host's name",
        format!("ssh -p {port} localhost"),
    ));
    let mut out = io::stdout();
    writeln!(
        out,
        "\n{}",
        if is_running {
            "The running server has these settings now. Next:"
        } else {
            "Next:"
        }
    )?;
    for (step, command) in steps {
        writeln!(out, "  {step}:\n      {command}")?;
    }
    writeln!(
        out,
        "  In the settings, set `public_address` to this host's name and port, and `folder` under\n  \
         [backups] for a backup each day. Then:\n      {program} admin reload"
    )?;
    Ok(())
}

fn access(is_members_only: bool) -> String {
    if is_members_only {
        "members only"
    } else {
        "open to all"
    }
    .to_owned()
}

pub async fn check(flags: &Flags, config: &Config) -> anyhow::Result<()> {
    let report = ssh2048::check(config).await?;
    let file = match &flags.config {
        Some(file) => std::path::absolute(file)?.display().to_string(),
        None => format!("none, as there is no {} here", Config::DEFAULT_FILE),
    };
    let listen: Vec<_> = config.listen.iter().map(ToString::to_string).collect();
    let mut rows = vec![("file", file), ("listen", listen.join(", "))];
    rows.extend(config.metrics_listen.map(|at| ("metrics", at.to_string())));
    rows.extend(config.web_listen.map(|at| ("web", at.to_string())));
    let links = config.web_address.as_ref();
    rows.extend(links.map(|address| ("links", address.to_string())));
    rows.push(("host key", config.host_key.display().to_string()));
    if report.fingerprints.is_empty() {
        rows.push(("", "not there yet; the first start makes it".to_owned()));
    }
    rows.extend(report.fingerprints.into_iter().map(|print| ("", print)));
    rows.push(("database", config.database.to_string()));
    rows.extend(
        config
            .bus
            .iter()
            .map(|address| ("bus", address.to_string())),
    );
    rows.push(("admins", count(config.admins.len() as u64, "admin key")));
    rows.push(("access", access(report.is_members_only)));
    if let Some(file) = &config.members_file {
        let keys = count(report.member_keys as u64, "key");
        rows.push(("members", format!("{keys} in {}", file.display())));
    }
    let folder = config.backups.folder.as_ref();
    rows.extend(folder.map(|folder| ("backups", folder.display().to_string())));
    rows.extend(report.notes.into_iter().map(|note| ("note", note)));
    Ok(print_rows("The settings are valid.", rows)?)
}

/// Prints a sentence, and a value for each label.
pub fn print_rows(sentence: &str, rows: Vec<(&str, String)>) -> io::Result<()> {
    let mut out = io::stdout();
    writeln!(out, "{sentence}")?;
    rows.into_iter()
        .try_for_each(|(label, value)| writeln!(out, "{label:<10}{value}"))
}

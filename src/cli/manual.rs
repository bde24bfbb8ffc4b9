//! The manual page and the shells' completions, which the package and the archive hold.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};
use ssh2048::internals::with_admin_commands;

use super::flags::Flags;

const FILES: [(&str, &str); 4] = [
    (
        "/etc/ssh2048/config.toml",
        "The package's settings, which root and the user ssh2048 get without --config.",
    ),
    ("/var/lib/ssh2048", "The package's host key and database."),
    (
        "/usr/share/doc/ssh2048/config.toml",
        "Every setting, with its default and its meaning.",
    ),
    (
        "/usr/share/doc/ssh2048/README.md",
        "The start of the whole manual.",
    ),
];

pub fn write(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // The binary hands the words after `admin` on unread, so their commands are added here.
    let mut command = Flags::command().mut_subcommand("admin", |admin| {
        let about = admin.get_about().cloned().unwrap_or_default();
        with_admin_commands(clap::Command::new("admin")).about(about)
    });
    for shell in [Shell::Bash, Shell::Fish, Shell::Zsh] {
        clap_complete::generate_to(shell, &mut command, "ssh2048", folder)?;
    }
    write_page(command, &mut File::create(folder.join("ssh2048.1"))?)
}

/// Writes one page for all the subcommands, where clap_mangen would refer to a page for each.
fn write_page(command: clap::Command, file: &mut File) -> io::Result<()> {
    let page = Man::new(command.clone());
    page.render_title(file)?;
    page.render_name_section(file)?;
    page.render_synopsis_section(file)?;
    page.render_description_section(file)?;
    page.render_options_section(file)?;

    let mut rest = Roff::new();
    rest.control("SH", ["COMMANDS"]);
    let is_listed = |it: &&clap::Command| !it.is_hide_set() && it.get_name() != "help";
    for subcommand in command.get_subcommands().filter(is_listed) {
        let own = subcommand
            .get_arguments()
            .filter(|it| !it.is_global_set() && it.get_id() != "help");
        let about = subcommand.get_about().unwrap_or_default().to_string();
        rest.control("SS", [subcommand.get_name()])
            .text([roman(about)]);
        let arguments = own.map(|it| (it.to_string(), it.get_help()));
        let inner = subcommand.get_subcommands().filter(is_listed);
        for (name, help) in arguments.chain(inner.map(|it| (it.get_name().into(), it.get_about())))
        {
            let help = help.unwrap_or_default().to_string();
            rest.control("TP", [])
                .text([bold(name)])
                .text([roman(help)]);
        }
    }
    rest.control("SH", ["FILES"]);
    for (path, meaning) in FILES {
        rest.control("TP", [])
            .text([bold(path)])
            .text([roman(meaning)]);
    }
    file.write_all(rest.render().as_bytes())
}

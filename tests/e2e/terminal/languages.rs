//! Which language a player gets, and what is translated.

use crate::support::*;

async fn open(ssh: &Ssh, command: &str, variables: &str) -> Terminal {
    Terminal::open_with(ssh, command, "xterm-256color", (80, 24), variables).await
}

#[tokio::test]
async fn the_choice_comes_before_the_locale_and_that_before_the_site() {
    let site = Site::with(|config| config.ui.language = "zh-Hant".parse().unwrap()).await;
    let ssh = site.player("ada").await;
    for (variables, menu) in [
        ("", "m 選單"),
        ("LANG=en_GB.UTF-8", "m menu"),
        ("LANG=en_GB.UTF-8 LC_MESSAGES=zh_CN.UTF-8", "m 菜单"),
    ] {
        open(&ssh, "", variables).await.shows(menu).await;
    }
    let ada = open(&ssh, "", "LANG=en_GB.UTF-8").await;
    ada.shows("m menu").await;
    ssh.run("settings language zh-Hans").await.ok();
    ada.shows("m 菜单").await;
}

#[tokio::test]
async fn farewells_and_refusals_are_translated_and_commands_are_not() {
    let site = Site::start().await;
    let ssh = site.player("ada").await;
    let chinese = "LANG=zh_CN.UTF-8";
    let ada = open(&ssh, "", chinese).await;
    ada.make_moves(2).await;
    ada.quit().await;
    assert_has(&ada.text(), "ada，感谢游玩。经典模式得分");
    open(&ssh, "watch nobody", chinese)
        .await
        .shows("没有叫这个名字的玩家")
        .await;
    open(&ssh, "plain", chinese).await.shows("第 4 行：").await;

    ssh.run("settings language zh-Hans").await.ok();
    let command = open(&ssh, "games nobody", chinese).await;
    command.shows("No player has that name").await;
}

#[tokio::test]
async fn a_chinese_sentence_is_sent_in_one_piece() {
    let site = Site::start().await;
    let ada = open(&site.player("ada").await, "", "LANG=zh_CN.UTF-8").await;
    ada.reach("?", "再接再厉").await;
    assert_has(&ada.raw(), "滑动方块，相同的会合并。");
}

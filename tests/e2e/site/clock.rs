//! A system clock that is set while the server runs.

use crate::races::racing::start_race;
use crate::support::*;

/// Adds the number of seconds in the file `step` to the system's time, for one process.
const STEPPED_CLOCK: &str = r#"
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <time.h>
int clock_gettime(clockid_t clock, struct timespec *time) {
    static int (*real)(clockid_t, struct timespec *);
    if (!real) real = dlsym(RTLD_NEXT, "clock_gettime");
    int result = real(clock, time);
    FILE *file = clock == CLOCK_REALTIME ? fopen("step", "r") : NULL;
    long seconds;
    if (file && fscanf(file, "%ld", &seconds) == 1) time->tv_sec += seconds;
    if (file) fclose(file);
    return result;
}
"#;

#[tokio::test]
#[ignore = "needs a C compiler"]
async fn a_race_and_the_limits_take_no_notice_of_a_step_either_way() {
    for seconds in [-3600, 3600] {
        let folder = Folder::with("[ui]\nanimation = false");
        shell(
            &folder,
            "cc -shared -fPIC -o clock.so -x c -",
            STEPPED_CLOCK,
        )
        .ok();
        let mut command = folder.command();
        let daemon = Daemon::start(command.env("LD_PRELOAD", folder.path("clock.so"))).await;
        let runners = start_race(&[(*daemon, "ada"), (*daemon, "bob")], "room").await;
        let ada = &runners[0];
        ada.make_moves(2).await;

        std::fs::write(folder.path("step"), seconds.to_string()).unwrap();
        daemon.logs("system's clock").await;
        ada.make_moves(5).await;
        ada.shows("2:").await;
        assert_eq!(ada.ssh.game().await["over"], false);
        daemon.terminal("eve", "").await.make_moves(1).await;
    }
}

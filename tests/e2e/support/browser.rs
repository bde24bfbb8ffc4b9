//! Chromium, driven through ChromeDriver. Both are found on `PATH`.

use std::ops::Deref;
use std::os::unix::process::CommandExt;

use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use rustix::process::{Pid, Signal, geteuid, kill_process_group};
use ssh2048::game::Board;

use super::{Daemon, Folder, Value, eventually, free_port, json, wait_until_listening};

/// It has a phone's screen, 360 px wide.
pub struct Browser {
    client: Client,
    driver: Daemon,
    _folder: Folder,
}

/// For what WebDriver itself cannot do.
#[derive(Debug)]
struct DevToolsCommand(Value);

impl fantoccini::wd::WebDriverCompatibleCommand for DevToolsCommand {
    fn endpoint(
        &self,
        base: &url::Url,
        session: Option<&str>,
    ) -> Result<url::Url, url::ParseError> {
        base.join(&format!("session/{}/goog/cdp/execute", session.unwrap()))
    }

    fn method_and_body(&self, _: &url::Url) -> (hyper::Method, Option<String>) {
        (hyper::Method::POST, Some(self.0.to_string()))
    }
}

impl Deref for Browser {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for Browser {
    /// Chromium is in the driver's process group, and would outlive the driver.
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_raw(self.driver.pid()).unwrap(), Signal::KILL);
    }
}

impl Browser {
    pub async fn start() -> Browser {
        let folder = Folder::with("");
        let port = free_port();
        let mut command = folder.program("chromedriver");
        command.arg(format!("--port={}", port.0)).arg("--silent");
        let driver = Daemon::spawn(command.env("TMPDIR", folder.path("")).process_group(0));
        wait_until_listening(port).await;

        let mut arguments = vec![
            "--headless",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
            "--disable-component-update",
        ];
        // Chromium does not start as root with its sandbox.
        arguments.extend(geteuid().is_root().then_some("--no-sandbox"));
        let screen = json!({ "deviceMetrics": { "width": 360, "height": 740, "touch": true } });
        let options = json!({ "args": arguments, "mobileEmulation": screen });
        let capabilities = [("goog:chromeOptions".to_owned(), options)];
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(capabilities.into_iter().collect());
        let address = format!("http://127.0.0.1:{}", port.0);
        Browser {
            client: builder.connect(&address).await.unwrap(),
            driver,
            _folder: folder,
        }
    }

    pub async fn evaluate(&self, expression: &str) -> Value {
        let script = format!("return {expression}");
        self.execute(&script, Vec::new()).await.unwrap()
    }

    pub async fn until(&self, condition: &str) {
        eventually(condition, async || self.evaluate(condition).await == true).await;
    }

    /// Waits for text that is not hidden.
    pub async fn shows(&self, text: &str) {
        let condition = format!("document.body.innerText.includes({})", json!(text));
        self.until(&condition).await;
    }

    pub async fn shows_board(&self, board: Board) {
        let rows = "[...document.querySelectorAll('.board tr')]\
            .map((row) => [...row.cells].map((cell) => Number(cell.textContent) || 0))";
        let is_shown = async || self.evaluate(rows).await == json!(board.rows());
        eventually(&format!("the board {board}"), is_shown).await;
    }

    pub async fn resize(&self, width: u32, height: u32) {
        let screen =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": true });
        let command = json!({ "cmd": "Emulation.setDeviceMetricsOverride", "params": screen });
        self.issue_cmd(DevToolsCommand(command)).await.unwrap();
    }

    pub async fn click(&self, selector: &str) {
        let element = self.find(Locator::Css(selector)).await.unwrap();
        element.click().await.unwrap();
    }

    pub async fn press(&self, key: impl Into<char>) {
        let value = key.into();
        let keys = KeyActions::new("keys".to_owned()).then(KeyAction::Down { value });
        let keys = keys.then(KeyAction::Up { value });
        self.perform_actions(keys).await.unwrap();
    }
}

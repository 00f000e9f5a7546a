package workbook.dashboard.browser;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** A headless Chromium from {@code PATH}, with a 1280x720 viewport. */
final class HeadlessBrowser implements AutoCloseable {
    /** A strong reference: a logger that is garbage-collected loses its level. */
    private static final Logger SELENIUM_LOGGER = Logger.getLogger("org.openqa.selenium");

    private static final Duration TIMEOUT = Duration.ofSeconds(90);

    private final ChromeDriver driver;

    HeadlessBrowser() {
        SELENIUM_LOGGER.setLevel(Level.SEVERE);
        ChromeOptions options = new ChromeOptions()
                .setBinary(findExecutable("chromium", "chromium-browser", "google-chrome"))
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync")
                .addArguments(
                        "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage");
        if (System.getProperty("user.name").equals("root")) {
            // Chromium does not start as root with the sandbox enabled.
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(findExecutable("chromedriver"))
                        .build(),
                options);
        executeDevToolsCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 1280, "height", 720, "deviceScaleFactor", 1, "mobile", false));
    }

    void openUrl(String pageUrl) {
        openBlankPage();
        driver.get(pageUrl);
        awaitRendering();
    }

    /** Opens {@code pageUrl}, paused at {@code seconds}. */
    void openUrl(String pageUrl, double seconds) {
        openUrl(pageUrl + "&at=999999999~" + Math.round(seconds * 1e9));
    }

    void openBlankPage() {
        driver.get("about:blank");
    }

    /** Waits until the URL contains {@code expectedPart}, and returns the URL. */
    String awaitUrlContaining(String expectedPart) {
        return Awaitility.await().atMost(TIMEOUT).until(driver::getCurrentUrl, url -> url.contains(expectedPart));
    }

    void clickElement(String selector) {
        driver.findElement(By.cssSelector(selector)).click();
        awaitRendering();
    }

    void selectOption(String selectSelector, String value) {
        clickElement(selectSelector + " option[value=\"" + value + "\"]");
    }

    /** Sets an input's value and dispatches the events that user input would. */
    void setInputValue(String inputSelector, Object value) {
        executeScript("""
                const input = document.querySelector(arguments[0]);
                input.value = arguments[1];
                for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
                """, inputSelector, value);
        awaitRendering();
    }

    void pressKey(CharSequence key) {
        new Actions(driver).sendKeys(key).perform();
        awaitRendering();
    }

    /** Returns the text of each element that matches {@code selector}, with text nodes joined by spaces. */
    List<String> getTexts(String selector) {
        Object result = executeScript("""
                const words = node => node.data ?? [...node.childNodes].map(words).join(" ");
                return [...document.querySelectorAll(arguments[0])].map(words);
                """, selector);
        return ((List<?>) result).stream().map(text -> text.toString().strip()).toList();
    }

    String getText(String selector) {
        return String.join("\n", getTexts(selector));
    }

    void awaitText(String selector, String expectedText) {
        Awaitility.await()
                .atMost(TIMEOUT)
                .pollInSameThread()
                .failFast(() -> assertThat(getTexts("#notice.failure")).isEmpty())
                .untilAsserted(() -> assertThat(getText(selector)).contains(expectedText));
    }

    /** Plays at 16x speed until {@code expectedText} appears, then pauses. The text must persist or recur. */
    void playUntilText(String selector, String expectedText) {
        selectOption("#speed", "16");
        setPlaying(true);
        awaitText(selector, expectedText);
        setPlaying(false);
    }

    void setPlaying(boolean playing) {
        executeScript("document.querySelector(`#play[title=${arguments[0]}]`)?.click()", playing ? "Play" : "Pause");
        awaitRendering();
    }

    double getClockSeconds() {
        return Double.parseDouble(getText("#clock").replace(" s", ""));
    }

    /** Returns the browser console's errors since the previous call. */
    List<String> drainConsoleErrors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .toList();
    }

    Object executeScript(String code, Object... arguments) {
        return driver.executeScript(code, arguments);
    }

    Map<String, Object> executeDevToolsCommand(String command, Map<String, Object> parameters) {
        return driver.executeCdpCommand(command, parameters);
    }

    @Override
    public void close() {
        driver.quit();
    }

    /** Waits until the page's {@code aria-busy} attribute is false. */
    private void awaitRendering() {
        Awaitility.await()
                .atMost(TIMEOUT)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(ofMillis(20))
                .until(() -> "false".equals(executeScript("""
                        return new Promise(done => requestAnimationFrame(() => requestAnimationFrame(
                            () => done(document.getElementById("page").getAttribute("aria-busy")))));
                        """)));
    }

    private static File findExecutable(String... names) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .flatMap(directory -> Stream.of(names).map(name -> new File(directory, name)))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("These tests require " + names[0] + " on PATH"));
    }
}

package workbook.dashboard.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import workbook.kit.time.Clock;

/** Prints the measurements for docs/classroom.md. It takes minutes, so it runs only when selected by name. */
class DashboardPerformanceBenchmark {
    private static final String FRAME_TIMING_SCRIPT = """
            const [count, scrubs] = arguments, gaps = [], scrubber = document.getElementById("scrub");
            return new Promise(done => {
              const frame = before => requestAnimationFrame(now => {
                if (before) gaps.push(now - before);
                if (scrubs) {
                  scrubber.value = (gaps.length * 0.618) % 1;
                  scrubber.dispatchEvent(new Event("input", { bubbles: true }));
                }
                if (gaps.length < count) return frame(now);
                gaps.sort((a, b) => a - b);
                done(`median ${gaps[count >> 1].toFixed(1)} ms, 95th percentile ${gaps[Math.floor(count * 0.95)].toFixed(1)} ms`);
              });
              frame();
            });
            """;

    @Test
    void measuresStartupHeapAndFrameTimes() throws IOException {
        try (HeadlessBrowser browser = new HeadlessBrowser()) {
            // Only the first start may have to build the tool and compile the module.
            for (int iteration = 0; iteration < 4; iteration++) {
                measureStartup(browser, iteration == 0 ? "First start" : "Start");
            }
            try (WorkbookProcess demo = new WorkbookProcess("demo", "--web", "--port", "0")) {
                browser.openUrl(demo.awaitPageUrl() + "#act=05&workers=50", 0);
                for (int minute : List.of(10, 45, 60, 90)) {
                    playUntilMinute(minute, browser);
                    printMeasurement(
                            "After %d simulated minutes with 50 workers: page %.0f MB, server %.0f MB",
                            minute, measurePageHeapMegabytes(browser), measureServerHeapMegabytes(demo));
                }
                browser.selectOption("#speed", "1");
                browser.setPlaying(true);
                printMeasurement("Frames while playing: %s", browser.executeScript(FRAME_TIMING_SCRIPT, 180, false));
                printMeasurement("Frames while scrubbing: %s", browser.executeScript(FRAME_TIMING_SCRIPT, 120, true));
                assertThat(browser.getText("[data-name=master]")).contains("50 workers alive");
                assertThat(browser.drainConsoleErrors()).isEmpty();
            }
        }
    }

    private static void measureStartup(HeadlessBrowser browser, String label) throws IOException {
        Clock clock = Clock.createSystemClock();
        try (WorkbookProcess demo = new WorkbookProcess("demo", "05", "--web", "--port", "0")) {
            String pageUrl = demo.awaitPageUrl();
            try (InputStream in = URI.create(pageUrl).toURL().openStream()) {
                assertThat(in.readAllBytes()).isNotEmpty();
            }
            double servedSeconds = clock.now().nanos() / 1e9;
            browser.openUrl(pageUrl + "#act=05");
            printMeasurement(
                    "%s: page served after %.2f s, cluster drawn after %.2f s",
                    label, servedSeconds, clock.now().nanos() / 1e9);
            browser.openBlankPage();
        }
    }

    private static void playUntilMinute(int minute, HeadlessBrowser browser) {
        browser.selectOption("#speed", "64");
        browser.setPlaying(true);
        Awaitility.await()
                .atMost(Duration.ofMinutes(10))
                .pollInterval(ofMillis(500))
                .until(() -> browser.getClockSeconds() >= minute * 60);
        browser.setPlaying(false);
    }

    private static double measurePageHeapMegabytes(HeadlessBrowser browser) {
        browser.executeDevToolsCommand("HeapProfiler.collectGarbage", Map.of());
        return ((Number) browser.executeDevToolsCommand("Runtime.getHeapUsage", Map.of())
                                .get("usedSize"))
                        .doubleValue()
                / 1e6;
    }

    /** The class histogram counts only live objects, after a full garbage collection. */
    private static double measureServerHeapMegabytes(WorkbookProcess demo) throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process histogram =
                new ProcessBuilder(jcmd, String.valueOf(demo.getProcess().pid()), "GC.class_histogram").start();
        String text = new String(histogram.getInputStream().readAllBytes(), UTF_8).strip();
        return Long.parseLong(text.substring(text.lastIndexOf(' ') + 1)) / 1e6;
    }

    @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not a dependency.
    private static void printMeasurement(String format, Object... values) {
        double load = ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
        System.out.println(
                String.format(Locale.ROOT, format, values) + String.format(Locale.ROOT, " (load %.1f)", load));
    }
}

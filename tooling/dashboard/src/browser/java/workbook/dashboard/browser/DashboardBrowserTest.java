package workbook.dashboard.browser;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import workbook.dashboard.TraceHtmlExporter;
import workbook.kit.sim.Fault;
import workbook.kit.sim.InvariantDescription;
import workbook.kit.sim.InvariantViolationError;
import workbook.kit.sim.Simulation;

/** Tests every view and control of the page, served by the real command with the reference solutions. */
class DashboardBrowserTest {
    private static final String MARKUP = "<script>x=1</script>";

    @TempDir
    static Path directory;

    private static WorkbookProcess demoProcess;
    private static HeadlessBrowser browser;
    private static String pageUrl;

    @BeforeAll
    static void startDemoAndBrowser() throws IOException {
        Path input =
                Files.writeString(directory.resolve("input.txt"), "<b>x</b> to <b>x</b> be <b>x</b> to\n".repeat(200));
        demoProcess = new WorkbookProcess("demo", "--web", "--port", "0", "--input", input.toString());
        browser = new HeadlessBrowser();
        pageUrl = demoProcess.awaitPageUrl();
    }

    @AfterEach
    void assertNoConsoleErrors() {
        assertThat(browser.drainConsoleErrors()).isEmpty();
    }

    @AfterAll
    static void stopDemoAndBrowser() throws IOException {
        try {
            browser.close();
        } finally {
            demoProcess.close();
        }
    }

    @Nested
    class TimelineView {
        @Test
        void showsEmptyColumnsAtStart() {
            browser.openUrl(pageUrl);
            browser.awaitText("[data-name=blocking]", "last launch");
            browser.pressKey(Keys.HOME);

            assertThat(browser.getTexts("[data-figure='so far']")).containsExactly("0 ms so far", "0 ms so far");
        }

        @Test
        void staysBusyUntilColumnsRenderWithSlowServer() {
            browser.openUrl(pageUrl + "#act=04", 0);
            browser.executeScript("""
                    const fetchNow = fetch;
                    window.fetch = (...request) => new Promise(go => setTimeout(go, 200)).then(() => fetchNow(...request));
                    """);
            browser.clickElement("[data-act='01']");

            assertThat(browser.getTexts("#stage [data-name]")).hasSize(2);
        }

        @Test
        void appliesSliderValuesToEveryWorkload() {
            browser.openUrl(pageUrl);
            assertThat(browser.getText("#source")).isEqualTo("Reference code");

            browser.clickElement("[data-act='02']");
            browser.setInputValue("#set-download", 300);
            browser.setInputValue("#set-tasks", 10);
            browser.awaitText("[data-name=blocking]", "last launch");
            browser.awaitText("[data-name='thread per task']", "last launch");
            browser.awaitText("[data-name=event-driven]", "last launch");

            assertThat(browser.getTexts(".task .launch")).hasSize(30);
            assertThat(browser.getTexts("[data-figure^=thread]")).startsWith("1 thread", "10 threads");
            assertThat(browser.getText("[data-name=event-driven]")).contains("tasks waiting: 0", "at most 10");
            // The lower bound is the slow download plus nine others, run sequentially.
            String lastLaunch = browser.getText("[data-name=blocking] [data-figure='last launch']");
            assertThat(Integer.parseInt(lastLaunch.split(" ", 2)[0])).isGreaterThanOrEqualTo(1_200);
        }
    }

    @Nested
    class StateMachineView {
        @Test
        void dequeuesEventAndHighlightsItsTransition() {
            browser.openUrl(pageUrl + "#act=03", 0);
            assertThat(browser.getTexts("#queue li")).containsExactly("JOB_INIT for job1", "JOB_START for job1");

            assertThat(browser.getText("[data-table=job] .current")).isEqualTo("NEW");

            browser.pressKey(Keys.ARROW_RIGHT);

            assertThat(browser.getTexts("#queue li")).containsExactly("JOB_START for job1");
            assertThat(browser.getText("[data-table=job] .current")).isEqualTo("INITED");
            assertThat(browser.getText("[data-table=job] .caption")).contains("JOB_INIT", "from NEW");
            assertThat(browser.getTexts(".lit")).hasSize(1);
        }

        @Test
        void retriesFailedAttempt() {
            injectEvent("job1.s0.t0.a0", "TA_FAILMSG");
            browser.playUntilText("[data-table=job] .current", "SUCCEEDED");

            assertThat(browser.getText("[data-table=attempt] .current")).isEqualTo("FAILED");
            browser.clickElement("[data-name='job1.s0.t0.a1']");
            assertThat(browser.getText("[data-table=attempt] .current")).isEqualTo("SUCCEEDED");
            browser.clickElement("#follow");
            assertThat(browser.getText("[data-table=task]")).contains("job1.s1.t0");
        }

        @Test
        void showsJobErrorAfterInvalidEvent() {
            injectEvent("job1.s0.t0", "T_SCHEDULE");
            assertThat(browser.getText("#type :checked")).isEqualTo("T_SCHEDULE (no transition)");
            assertThat(browser.getTexts("#type option"))
                    .as("An ignored event has a transition")
                    .contains("T_ATTEMPT_LAUNCHED");

            browser.playUntilText("[data-table=job] .current", "ERROR");

            assertThat(browser.getText("#news")).contains("job1.s0.t0 has no transition for T_SCHEDULE at");
        }

        private void injectEvent(String machine, String type) {
            browser.openUrl(pageUrl + "#act=03", 9);
            browser.selectOption("#machine", machine);
            browser.selectOption("#type", type);
            browser.clickElement("#do-inject");
        }
    }

    @Nested
    class ActorView {
        private static final String CHILD_SELECTOR = "[data-name='/user/supervisor/counter/helper-1']";

        @Test
        void restartsFailedChildAndResetsItsState() {
            browser.openUrl(pageUrl + "#act=04", 13);
            assertThat(browser.getText("#tally")).contains("30 words sent, 30 counted");
            browser.clickElement(CHILD_SELECTOR);
            browser.clickElement("#do-crash");
            for (int i = 0; i < 3; i++) {
                browser.pressKey(Keys.PAGE_DOWN);
            }

            assertThat(browser.getText("#stage .row")).containsSubsequence("Crash", "throws", "RESTART", "restarted");
            assertThat(browser.getText(CHILD_SELECTOR)).contains("restarted");
            browser.playUntilText("#tally", "▲");
        }

        @Test
        void showsDeadLettersUnderStopDirective() {
            browser.openUrl(pageUrl + "#act=04");
            browser.selectOption("#set-policy", "stop");
            browser.playUntilText("#stage", "helper-1");
            browser.selectOption("#member", "/user/supervisor/counter/helper-1");
            browser.clickElement("#do-crash");

            browser.playUntilText("#stage", "dead letter");
            assertThat(browser.getText(CHILD_SELECTOR)).contains("stopped");
        }

        @Test
        void keepsSelectionAndKeyboardShortcutsAfterStrategyChange() {
            browser.openUrl(pageUrl + "#act=04", 3);
            browser.clickElement(CHILD_SELECTOR);
            browser.selectOption("#set-policy", "resume");
            browser.playUntilText("#tally", "counted");
            assertThat(browser.getText("#member :checked")).endsWith("helper-1");

            browser.selectOption("#speed", "1");
            browser.pressKey(Keys.HOME);
            assertThat(browser.getClockSeconds()).isZero();
        }

        @Test
        void showsRecreatedChildAsStarted() {
            browser.openUrl(pageUrl + "#act=04", 3);
            browser.selectOption("#member", "/user/supervisor/counter");
            browser.clickElement("#do-crash");
            for (int step = 0;
                    step < 40 && !browser.getText("#stage .row").matches("(?s).*stopped(.*\\bstarted){3}.*");
                    step++) {
                browser.pressKey(Keys.ARROW_RIGHT);
            }

            assertThat(browser.getText(CHILD_SELECTOR)).contains(" started");
        }

        @Test
        void showsMailboxGrowthAfterMessageBurst() {
            browser.openUrl(pageUrl + "#act=04", 3);
            browser.clickElement("#do-flood");
            for (int step = 0; step < 10 && getCounterMailboxSize() < 12; step++) {
                browser.pressKey(Keys.ARROW_RIGHT);
            }

            assertThat(getCounterMailboxSize()).isGreaterThanOrEqualTo(12);
        }

        private int getCounterMailboxSize() {
            return Integer.parseInt(browser.getText("[data-name='/user/supervisor/counter'] .mail"));
        }
    }

    @Nested
    class ClusterView {
        @Test
        void completesJobAfterWorkerKillAndEscapesTopWords() {
            browser.openUrl(pageUrl + "#act=05", 6);
            applyNodeAction("worker-2", "kill");
            assertThat(getNodeCardText("worker-2")).contains("killed", "registered");

            browser.playUntilText("[data-name=worker-2]", "removed");
            browser.playUntilText("#words", "<b>x</b> 600 to 400 be 200");

            assertThat(getNodeCardText("master")).contains("2 workers alive");
            assertThat(browser.getText("#news")).contains("has lost its output");
            assertThat(browser.getTexts(".tile.SUCCEEDED")).hasSize(17);
            browser.clickElement("#do-submit");
            browser.pressKey(Keys.PAGE_DOWN);
            assertThat(browser.getTexts(".tile.SUCCEEDED")).isEmpty();
            browser.clickElement("#do-submit");
            browser.awaitText("#notice", "A job is running");
        }

        @Test
        void drawsStageGraphOfJoinAndMarksRecomputedPartitions() {
            browser.openUrl(pageUrl + "#act=05", 0);
            browser.selectOption("#set-job", "a join");
            browser.playUntilText(".stage-node .tile.SUCCEEDED", "✓");
            assertThat(browser.getTexts(".stage-node")).hasSize(3);
            assertThat(browser.getTexts("#stage-graph .edge")).hasSize(2);
            assertThat(browser.getTexts(".recomputed")).isEmpty();

            browser.openUrl(pageUrl + "#act=05&job=a+join", 12);
            applyNodeAction("worker-1", "kill");
            browser.playUntilText("#words", "600/200");

            assertThat(browser.getTexts(".tile.SUCCEEDED + .recomputed")).isNotEmpty();
        }

        @Test
        void removesPausedAndPartitionedWorkersUntilFaultsAreCleared() {
            browser.openUrl(pageUrl + "#act=05", 3);
            applyNodeAction("worker-1", "freeze");
            applyNodeAction("worker-2", "partition");
            applyNodeAction("worker-3", "slow");
            assertThat(browser.getTexts(".badge")).containsExactly("‖ paused", "⊘ isolated", "▼ slow");

            browser.playUntilText("[data-name=master]", "1 worker alive");
            applyNodeAction("worker-1", "heal");
            browser.playUntilText("[data-name=master]", "2 workers alive");
            browser.clickElement("#do-heal-all");
            browser.clickElement("#do-add");
            browser.playUntilText("[data-name=master]", "4 workers alive");
            assertThat(browser.getTexts(".badge")).isEmpty();
        }

        @Test
        void recoversRestartedMasterUnderMessageLoss() {
            browser.openUrl(pageUrl + "#act=05", 5);
            browser.clickElement("#do-lose");
            browser.clickElement("#do-restart");
            assertThat(browser.getText(".warning")).contains("loses messages");
            assertThat(getNodeCardText("master")).contains("0 workers alive");

            browser.pressKey(Keys.PAGE_DOWN);
            assertThat(getNodeCardText("master")).contains("recovering");
            browser.playUntilText("[data-name=master]", "timeout: 10 s");
            browser.pressKey("t");
            browser.playUntilText("#stage", "the network drops it");
        }

        @Test
        void showsRepeatedRestartsOfTutorialMaster() {
            browser.openUrl(pageUrl + "#act=05");
            browser.selectOption("#set-master", "the tutorial's");

            browser.playUntilText("#news", "throws NullPointerException");
            browser.playUntilText("[data-name=master]", "0 workers alive");
            assertThat(getNodeCardText("master")).containsPattern("▲ restarts: \\d+ check timers: ([2-9]|\\d\\d)");
        }

        @Test
        void terminatesRealProcessesOnKillAndPageUnload() {
            browser.openUrl(pageUrl + "#act=05&workers=2");
            browser.selectOption("#set-on", "real processes");
            browser.awaitText("[data-name=master]", "2 workers alive");
            long pid = Long.parseLong(getNodeCardText("worker-1").replaceFirst(".*process (\\d+).*", "$1"));
            assertThat(ProcessHandle.of(pid)).isPresent();

            // The master appears first, but must not remain the selected target.
            browser.clickElement("#do-kill");
            browser.awaitText("[data-name=worker-1]", "killed");
            assertThat(ProcessHandle.of(pid)).isEmpty();
            browser.awaitText("[data-name=worker-1]", "removed");

            browser.openBlankPage();
            Awaitility.await()
                    .atMost(Duration.ofMinutes(1))
                    .until(() ->
                            demoProcess.getProcess().descendants().findAny().isEmpty());
        }
    }

    @Nested
    class PlaybackControls {
        @Test
        void stepsBackwardAndSeeksToAnyPosition() {
            browser.openUrl(pageUrl + "#act=05", 8);
            browser.clickElement("#forward");
            String before = browser.getText("main, #clock");
            browser.pressKey(Keys.ARROW_RIGHT);
            assertThat(browser.getText("main, #clock")).isNotEqualTo(before);
            browser.clickElement("#back");
            assertThat(browser.getText("main, #clock")).isEqualTo(before);

            browser.setInputValue("#scrub", 0.05);
            assertThat(getNodeCardText("master")).contains("0 workers alive");
            browser.clickElement("#later");
            assertThat(getNodeCardText("master")).contains("1 worker alive");
            browser.clickElement("#earlier");
            assertThat(browser.getClockSeconds()).isZero();
            browser.pressKey(Keys.END);
            assertThat(getNodeCardText("master")).contains("3 workers alive");
            browser.pressKey(Keys.HOME);
            assertThat(browser.getClockSeconds()).isZero();
        }

        @Test
        void reordersMessageAfterRewindAndReplaysFromUrl() {
            browser.openUrl(pageUrl + "#act=05&seed=7", 5);
            browser.setInputValue("#scrub", 0.11);
            List<String> pending = browser.getTexts("#flights button");
            int lastIndex = IntStream.range(0, pending.size())
                    .filter(index -> pending.get(index).startsWith("RegisterWorker"))
                    .max()
                    .orElseThrow();
            String worker = pending.get(lastIndex).replaceFirst(".* w(\\d) .*", "worker-$1");

            browser.clickElement("#flights li:nth-child(" + (lastIndex + 1) + ") button");
            String url = browser.awaitUrlContaining("deliver");
            browser.pressKey(Keys.PAGE_DOWN);
            assertThat(browser.getTexts("#news li").get(0)).endsWith("master registers " + worker);

            String expectedText = browser.getText("main, #clock");
            browser.openUrl(url);
            browser.pressKey(Keys.PAGE_DOWN);
            assertThat(browser.getText("main, #clock")).isEqualTo(expectedText);
        }

        @Test
        void handlesPlaybackSpeedAndThemeShortcuts() {
            browser.openUrl(pageUrl + "#act=04", 2);
            browser.pressKey("+");
            assertThat(browser.getText("#speed :checked")).isEqualTo("2×");
            browser.pressKey(" ");
            browser.awaitText("#tally", "counted");
            browser.pressKey("b");
            assertThat(browser.getTexts("#play[title=Play]")).hasSize(1);

            Object theme = browser.executeScript("return getComputedStyle(document.body).backgroundColor");
            browser.pressKey("d");
            assertThat(browser.executeScript("return getComputedStyle(document.body).backgroundColor"))
                    .isNotEqualTo(theme);
            browser.clickElement("#toggle-help");
            assertThat(browser.getText("#help")).contains("Page Down");
        }

        @Test
        void clearsRecordedActionsOnRestart() {
            browser.openUrl(pageUrl + "#act=05", 3);
            applyNodeAction("worker-1", "kill");
            assertThat(browser.getTexts("#track i")).hasSize(1);

            browser.clickElement("#again");

            assertThat(browser.getTexts("#track i")).isEmpty();
            assertThat(browser.getTexts("#play[title=Pause]")).hasSize(1);
        }
    }

    @Nested
    class OtherTraceSources {
        @Test
        void showsRecordingWithLabelEscapedNamesAndNoControls() throws IOException {
            Path file = directory.resolve("recording.jsonl");
            try (WorkbookProcess recorder = new WorkbookProcess("demo", "05", "--record", file.toString())) {
                recorder.awaitOutput("(Play it)");
            }
            Files.writeString(file, Files.readString(file).replace("worker-3", MARKUP));

            try (WorkbookProcess player =
                    new WorkbookProcess("demo", "--web", "--port", "0", "--play", file.toString())) {
                browser.openUrl(player.awaitPageUrl() + "#act=trace", 30);

                assertThat(browser.getText("#source")).isEqualTo("Recording");
                assertThat(browser.getTexts("#actions button, #page script")).isEmpty();
                assertThat(browser.getText("#stage")).contains(MARKUP);
                assertThat(getNodeCardText("worker-1")).contains("killed", "removed");
                browser.openBlankPage();
            }
        }

        @Test
        void opensExportedHtmlTraceAtViolation() throws IOException {
            Simulation sim = Simulation.createTraced(1);
            sim.addNode(MARKUP, host -> {});
            sim.addNode("master", host -> {});
            sim.injectFault(Fault.ofPause(MARKUP));
            sim.runFor(ofSeconds(3));
            assertThatThrownBy(() -> sim.reportViolation(
                            new InvariantDescription("Rule 3: a live worker stays registered.", "why?"),
                            "master removes " + MARKUP))
                    .isInstanceOf(InvariantViolationError.class);
            Path file = Files.writeString(
                    directory.resolve("5.2.html"),
                    TraceHtmlExporter.renderHtml(
                            "5.2", sim.getTraceLog().orElseThrow().getEvents()));

            browser.openUrl(file.toUri().toString());

            assertThat(browser.getText("#rule"))
                    .contains("Rule 3: a live worker stays registered.", "master removes " + MARKUP);
            assertThat(browser.getTexts(".row.past")).last().asString().contains("3.000s", "■");
            assertThat(browser.executeScript("return typeof x")).isEqualTo("undefined");
            browser.pressKey(Keys.PAGE_UP);
            assertThat(browser.getTexts(".row.past")).last().asString().contains("paused");
            browser.selectOption("#show", "key");
            assertThat(browser.getText(".row")).doesNotContain("boots");
        }

        @Test
        void showsRegisteredWorkersOfRealMasterWithoutControls() throws IOException {
            try (WorkbookProcess master = new WorkbookProcess("master", "--port", "0", "--webui-port", "0")) {
                browser.openUrl(master.awaitPageUrl());
                browser.awaitText("#stage", "No worker has registered yet.");
                try (WorkbookProcess worker = new WorkbookProcess(
                        "worker", master.awaitOutput("listening on (\\S+)\\s"), "--cores", "3", "--advertise", "ada")) {
                    String address = worker.awaitOutput("listening on (\\S+)\\s");
                    browser.awaitText("[data-name='" + address + "']", "registered");
                    assertThat(getNodeCardText("master")).contains("1 worker alive", "0 of 3");
                }
                browser.awaitText("[data-name=master]", "0 workers alive");
                assertThat(browser.getTexts("#actions button")).isEmpty();
                browser.openBlankPage();
            }
        }
    }

    @Nested
    class ServerLifecycle {
        @Test
        void reportsPortInUseInOneLine() throws Exception {
            String port = String.valueOf(URI.create(pageUrl).getPort());
            try (WorkbookProcess second = new WorkbookProcess("demo", "--web", "--port", port)) {
                assertThat(second.getProcess().waitFor()).isEqualTo(2);
                assertThat(second.awaitOutput("workbook: port (\\d+) is in use"))
                        .isEqualTo(port);
            }
        }

        @Test
        void terminatesChildProcessesOnInterruptAndShowsError() throws IOException {
            List<ProcessHandle> children;
            try (WorkbookProcess other = new WorkbookProcess("demo", "--web", "--port", "0")) {
                browser.openUrl(other.awaitPageUrl() + "#act=05&on=real+processes&workers=1");
                browser.awaitText("[data-name=master]", "process");
                children = other.getProcess().descendants().toList();
            }

            assertThat(children).isNotEmpty().noneMatch(ProcessHandle::isAlive);
            Awaitility.await()
                    .atMost(WorkbookProcess.OUTPUT_TIMEOUT)
                    .until(() -> browser.getText("#notice").contains("has stopped"));
            browser.openBlankPage();
            assertThat(browser.drainConsoleErrors()).allMatch(error -> error.contains("net::ERR_"));
        }
    }

    private static void applyNodeAction(String node, String actionName) {
        browser.selectOption("#member", node);
        browser.clickElement("#do-" + actionName);
    }

    private static String getNodeCardText(String node) {
        return browser.getText("[data-name=" + node + "]");
    }
}

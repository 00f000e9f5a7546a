package workbook.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.impl.LineDisciplineTerminal;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import workbook.cli.catalogue.Workbook;
import workbook.cli.check.CheckRunner;
import workbook.cli.files.FileOperations;
import workbook.cli.student.StudentChecker;
import workbook.cli.watch.TerminalDisplay;
import workbook.cli.watch.WatchLoop;

/** Drives the loop through a JLine terminal with line editing and echo enabled, like a real terminal. */
class WatchLoopTest extends AbstractCliTest {
    private static final String CLEAR_SCREEN = "\u001B[2J";

    private final ByteArrayOutputStream terminalOutput = new ByteArrayOutputStream();
    private LineDisciplineTerminal terminal;
    private FutureTask<Void> watchTask;

    private void startWatchLoop(String id, boolean colorEnabled) throws IOException {
        terminal = new LineDisciplineTerminal("test", "xterm", terminalOutput, UTF_8);
        terminal.setSize(Size.of(80, 100));
        Workbook workbook = new Workbook(root);
        CheckRunner checkRunner = new CheckRunner(workbook, JVM_POOL);
        watchTask = new FutureTask<>(() -> {
            try (TerminalDisplay display = new TerminalDisplay(terminal, colorEnabled)) {
                new WatchLoop(
                                workbook,
                                checkRunner,
                                display,
                                workbook.getExercise(id),
                                new StudentChecker(workbook, checkRunner).getCourseProgress())
                        .run();
            }
            return null;
        });
        new Thread(watchTask).start();
    }

    @AfterEach
    void quitAndAssertTerminalRestored() throws Exception {
        pressKey('q');
        watchTask.get();
        assertThat(terminal.getAttributes().getLocalFlags())
                .contains(Attributes.LocalFlag.ICANON, Attributes.LocalFlag.ECHO);
        terminal.close();
    }

    @Test
    void reportsWriteFailureAndAllowsRetry() throws IOException {
        writeFile(".workbook/results", "not a directory");
        startWatchLoop("1.1", false);
        awaitScreenText("cannot write", "r rerun");
        assertThat(terminalOutput.toString(UTF_8)).doesNotContain("Exception");

        FileOperations.deleteTree(root.resolve(".workbook/results"));
        pressKey('r');
        awaitScreenText("add the two");
    }

    @Test
    void rerunsCheckOnEachSave() throws IOException {
        startWatchLoop("1.1", false);
        awaitScreenText("add the two", "] 0/3", "q quit");
        pressKey('h');
        awaitScreenText("add the two", "Which operator?");
        writeAdder("return a +;");
        awaitScreenText("illegal start of expression");
        Files.delete(root.resolve(ADDER));
        awaitScreenText("Adder.java is missing");
        writeAdder("return a + b;");
        awaitScreenText("Sums are easy.", "] 1/3");
        pressKey('l');
        awaitScreenText("Repeater", "todo");
        pressKey('n');
        awaitScreenText("1.2* Doubler", "double it");
        assertThat(terminalOutput.toString(UTF_8)).doesNotContainPattern("\u001B\\[\\d+m");
    }

    @Test
    void cancelsInfiniteLoopOnSave() throws IOException {
        String infiniteLoop = createInfiniteLoopWithMarker(root.resolve("looping"));
        startWatchLoop("1.1", true);
        awaitScreenText("add the two", "\u001B[31m");
        writeAdder(infiniteLoop);
        await().atMost(Duration.ofMinutes(1)).until(root.resolve("looping").toFile()::exists);
        writeAdder("return a + b;");
        awaitScreenText("Sums are easy.");
    }

    @Test
    void skipsBlockingStarredExerciseOnKeyPress() throws IOException {
        writeFile(REPEATER, readFile("solutions/" + REPEATER));
        startWatchLoop("1.3", false);
        awaitScreenText("Blocked by exercise 1.2", "b skip it");
        pressKey('b');
        awaitScreenText("Count the calls.", "~] 0/1");
    }

    @Test
    void repeatsFirstLineAfterLongFailureMessage() throws IOException {
        writeAdder("throw new AssertionError(\"Rule 1: sums\" + \"\\nand more\".repeat(30));");
        startWatchLoop("1.1", false);
        awaitScreenText("and more", "q quit");
        assertThat(getScreenText()).doesNotContain("Scroll up");

        terminal.setSize(Size.of(80, 24));
        pressKey('r');
        awaitScreenText("Rule 1: sums Scroll up for the full message. Core [");
    }

    @Test
    void expandsOnlyCurrentModuleWhenListExceedsWindow() throws IOException {
        startWatchLoop("1.1", false);
        awaitScreenText("q quit");
        terminal.setSize(Size.of(80, 7));
        pressKey('l');
        awaitScreenText("Repeater", "0 of 1 done", "q quit");
        assertThat(getScreenText()).doesNotContain("2.1");
    }

    private void pressKey(char key) throws IOException {
        terminal.processInputByte(key);
    }

    private void awaitScreenText(String... expectedFragments) {
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(getScreenText()).contains(expectedFragments));
    }

    private String getScreenText() {
        String output = terminalOutput.toString(UTF_8);
        return output.substring(Math.max(0, output.lastIndexOf(CLEAR_SCREEN))).replaceAll("\\s+", " ");
    }
}

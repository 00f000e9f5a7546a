package workbook.cli.command;

import java.io.BufferedReader;
import java.io.Console;
import java.io.File;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import workbook.cli.console.ConsolePrinter;
import workbook.cli.testjvm.TestJvmPool;

/**
 * The workbook root, standard streams and test JVM pool of the current process.
 *
 * @param interactive whether input and output are both a terminal
 */
record ProcessEnvironment(
        Path root,
        BufferedReader in,
        ConsolePrinter out,
        ConsolePrinter err,
        boolean interactive,
        TestJvmPool testJvmPool) {
    @SuppressWarnings("SystemConsoleNull") // From JDK 25 on, it is null unless there is a terminal.
    static ProcessEnvironment ofCurrentProcess() {
        Console console = System.console();
        // The old Windows console prints colour codes as text, unless JLine has set it up.
        boolean supportsColor = File.separatorChar == '/' || System.getenv("WT_SESSION") != null;
        PrintWriter out =
                console == null ? new PrintWriter(System.out, true, StandardCharsets.UTF_8) : console.writer();
        return new ProcessEnvironment(
                Path.of(System.getProperty("workbook.root", ""))
                        .toAbsolutePath()
                        .normalize(),
                new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)),
                new ConsolePrinter(out, console != null && supportsColor && ConsolePrinter.isColorAllowed()),
                new ConsolePrinter(
                        new PrintWriter(System.err, true, console == null ? StandardCharsets.UTF_8 : console.charset()),
                        false),
                console != null,
                new TestJvmPool());
    }
}

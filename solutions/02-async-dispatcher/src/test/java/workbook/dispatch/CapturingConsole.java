package workbook.dispatch;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import workbook.kit.spi.CommandContext;

/** Creates the {@link CommandContext} for a job or a demo, and captures its output. */
public final class CapturingConsole {
    private final StringWriter output = new StringWriter();

    public CommandContext createInvocation(Path tempDirectory) {
        return new CommandContext(new PrintWriter(output), tempDirectory, arguments -> {
            throw new AssertionError("Module 02 starts no process");
        });
    }

    public String getOutput() {
        return output.toString();
    }
}

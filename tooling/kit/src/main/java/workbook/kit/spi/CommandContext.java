package workbook.kit.spi;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;

/**
 * The resources that the command provides to a service implementation.
 *
 * @param out the terminal output
 * @param tempDirectory an empty directory that the command deletes on exit
 * @param processLauncher starts child workbook processes that run the same code
 */
public record CommandContext(PrintWriter out, Path tempDirectory, ProcessLauncher processLauncher) {
    /** Starts workbook child processes, which terminate when the parent command exits for any reason. */
    @FunctionalInterface
    public interface ProcessLauncher {
        /**
         * Starts a command such as {@code worker 127.0.0.1:7077}, adding {@code --mine} if the parent has it. The
         * child's standard error is merged into its standard output.
         */
        Process start(List<String> arguments) throws IOException;
    }
}

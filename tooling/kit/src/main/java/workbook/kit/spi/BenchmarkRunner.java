package workbook.kit.spi;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Benchmarks the modules against the real systems, on the calling thread. */
public interface BenchmarkRunner {
    /**
     * The parameters of a benchmark run.
     *
     * @param names benchmark names or group prefixes; empty selects all
     * @param rounds the number of runs of each implementation
     * @param classPath the modules, the benchmarks and their dependencies
     * @param integrationClassPaths returns the class path of another integration project, and builds it if necessary
     * @param progress receives progress messages, which are not part of the result
     */
    record Request(
            List<String> names,
            int rounds,
            boolean json,
            boolean useStudentCode,
            Path root,
            List<Path> classPath,
            Function<String, List<Path>> integrationClassPaths,
            Consumer<String> progress) {}

    /** Prints the ratios, then throws {@link workbook.kit.RunFailedException} if any benchmark failed. */
    void run(Request request, CommandContext context) throws IOException, InterruptedException;
}

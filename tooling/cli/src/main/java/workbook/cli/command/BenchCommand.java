package workbook.cli.command;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import workbook.cli.build.LibraryClassPath;
import workbook.cli.console.ConsolePrinter;
import workbook.cli.launch.ModuleClassLoader;
import workbook.cli.launch.ModuleServices;
import workbook.kit.spi.BenchmarkRunner;

@Command(name = "bench", description = "Benchmark the code against Hadoop, Pekko and Spark.")
final class BenchCommand extends ModuleCommand {
    @Parameters(paramLabel = "NAME", description = "A benchmark, or a group such as dispatcher (all).")
    private List<String> benchmarkNames = new ArrayList<>();

    @Option(
            names = "--rounds",
            paramLabel = "N",
            converter = OptionConverters.RoundsConverter.class,
            description = "Runs per implementation (${DEFAULT-VALUE}).")
    private int rounds = 5;

    @Option(names = "--json", description = "Print the results as JSON.")
    private boolean json;

    @Override
    List<String> getRequiredIntegrations() {
        return List.of("benchmarks");
    }

    @Override
    public Integer call() {
        ModuleServices services = createServices();
        BenchmarkRunner runner =
                services.findService(BenchmarkRunner.class, getWorkbook().requireModule("05"), _ -> true);
        ModuleClassLoader loader = ModuleClassLoader.of(runner);
        if (!json) {
            printCodeSource(services.usesStudentCode());
        }
        Stream<Path> loadedPaths = Stream.of(loader.getURLs()).map(url -> Path.of(URI.create(url.toString())));
        BenchmarkRunner.Request request = new BenchmarkRunner.Request(
                benchmarkNames,
                rounds,
                json,
                services.usesStudentCode(),
                getWorkbook().getRoot(),
                Stream.concat(LibraryClassPath.ENTRIES.stream(), loadedPaths).toList(),
                name -> createIntegration(name).buildClassPath(List.of()),
                line -> getEnvironment().err().printVerbatim(ConsolePrinter.Style.PLAIN, line));
        return runSupervised(services, loader, context -> runner.run(request, context));
    }
}

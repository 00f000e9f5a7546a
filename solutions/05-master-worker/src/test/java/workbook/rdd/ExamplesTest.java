package workbook.rdd;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.testkit.WorkbookRoot;

/** Compiles the examples, which are in no source root, and runs each on its sample data. */
class ExamplesTest extends AbstractLocalApplicationTest {
    private static final Path EXAMPLES = WorkbookRoot.findDirectory().resolve("05-master-worker/examples");

    private static URLClassLoader loader;

    @BeforeAll
    static void compileExamples(@TempDir Path classes) throws IOException {
        Stream<String> options = Stream.of("-proc:none", "-encoding", "UTF-8", "-d", classes.toString());
        try (Stream<Path> files = Files.list(EXAMPLES)) {
            Stream<String> sources = files.map(Path::toString).filter(name -> name.endsWith(".java"));
            String[] arguments = Stream.concat(options, sources).toArray(String[]::new);
            assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                    .isZero();
        }
        loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, ExamplesTest.class.getClassLoader());
    }

    @AfterAll
    static void closeLoader() throws IOException {
        loader.close();
    }

    @Override
    ClassLoader getApplicationClassLoader() {
        return loader;
    }

    private static String getDataPath(String name) {
        return EXAMPLES.resolve("data").resolve(name).toString();
    }

    /** The last argument is the output directory. */
    private List<String> runExample(String name, String... arguments) throws Exception {
        environment.callMain(
                () -> loader.loadClass(name).getMethod("main", String[].class).invoke(null, (Object) arguments));
        return spark.textFile(arguments[arguments.length - 1]).collect();
    }

    @Test
    void averagesCitiesWhoseNamesHaveSpacesAndCommas() throws Exception {
        assertThat(runExample("MeanByCity", getDataPath("temperatures.csv"), "means"))
                .containsExactly(
                        "\"Washington, D.C.\",6.00", "New York,3.00", "San Jose,16.25", "São Paulo,25.75", "York,5.00");
    }

    @Test
    void joinsOrdersWithKnownCustomers() throws Exception {
        assertThat(runExample("JoinOrders", getDataPath("customers.csv"), getDataPath("orders.csv"), "joined"))
                .containsExactlyInAnyOrder(
                        "c1,monitor,210.00,Ada,UK",
                        "c1,cable,4.50,Ada,UK",
                        "c2,keyboard,49.00,Bao,China",
                        "c2,cable,4.50,Bao,China",
                        "c3,laptop,950.00,Carmen,Mexico");
    }

    @Test
    void sortsLinesAcrossPartFiles() throws Exception {
        String input = getDataPath("orders.csv");

        assertThat(runExample("TotalSort", input, "sorted"))
                .isEqualTo(Files.readAllLines(Path.of(input)).stream().sorted().toList());
        assertThat(directory.resolve("sorted/part-00001")).isNotEmptyFile();
    }

    @Test
    void ranksPagesIncludingOneWithoutIncomingLinks() throws Exception {
        assertThat(runExample("PageRank", getDataPath("links.txt"), "10", "ranks"))
                .containsExactlyInAnyOrder("api 0.9307", "archive 0.1500", "blog 0.7266", "docs 1.8223", "home 1.3705");
    }
}

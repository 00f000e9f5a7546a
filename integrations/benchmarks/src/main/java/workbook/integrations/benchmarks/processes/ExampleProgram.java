package workbook.integrations.benchmarks.processes;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The programs in module 05's {@code examples}, each with generated input and its result, computed without an RDD. */
enum ExampleProgram {
    MEAN_BY_CITY("MeanByCity.java", "input.txt") {
        @Override
        List<String> generateInput(Path directory, long bytes) throws IOException {
            Random random = new Random(1);
            Map<String, DoubleSummaryStatistics> readings = new TreeMap<>();
            writeLines(directory.resolve("input.txt"), bytes, () -> {
                String city = "San Jose " + random.nextInt(CITY_COUNT);
                // Multiples of 0.5 have exact sums in any order.
                double temperature = random.nextInt(-40, 80) / 2.0;
                readings.computeIfAbsent(city, _ -> new DoubleSummaryStatistics())
                        .accept(temperature);
                return city + "," + temperature;
            });
            return readings.entrySet().stream()
                    .map(city -> String.format(
                            Locale.ROOT,
                            "%s,%.2f",
                            city.getKey(),
                            city.getValue().getAverage()))
                    .toList();
        }
    },

    JOIN_ORDERS("JoinOrders.java", "customers.txt", "input.txt") {
        @Override
        List<String> generateInput(Path directory, long bytes) throws IOException {
            Random random = new Random(1);
            ZipfTextGenerator words = new ZipfTextGenerator();
            List<String> customers = Stream.generate(() -> words.nextWord() + " " + words.nextWord())
                    .limit(bytes / BYTES_PER_KEY)
                    .toList();
            Files.write(
                    directory.resolve("customers.txt"),
                    IntStream.range(0, customers.size())
                            .mapToObj(id -> "c" + id + "," + customers.get(id))
                            .toList());
            List<String> rows = new ArrayList<>();
            writeLines(directory.resolve("input.txt"), bytes - Files.size(directory.resolve("customers.txt")), () -> {
                int id = random.nextInt(customers.size());
                String order = "c" + id + ",order-" + rows.size() + "," + words.nextWord() + "," + random.nextInt(1000);
                rows.add(order + "," + customers.get(id));
                return order;
            });
            return rows;
        }

        @Override
        boolean matchesOutput(List<String> expected, List<String> actual) {
            return sortLines(expected).equals(sortLines(actual));
        }
    },

    TOTAL_SORT("TotalSort.java", "input.txt") {
        @Override
        List<String> generateInput(Path directory, long bytes) throws IOException {
            ZipfTextGenerator words = new ZipfTextGenerator();
            writeLines(
                    directory.resolve("input.txt"),
                    bytes,
                    () -> Stream.generate(words::nextWord).limit(12).collect(Collectors.joining(" ")));
            return sortLines(Files.readAllLines(directory.resolve("input.txt")));
        }
    },

    PAGE_RANK("PageRank.java", "input.txt", String.valueOf(ExampleProgram.ITERATION_COUNT)) {
        @Override
        List<String> generateInput(Path directory, long bytes) throws IOException {
            Random random = new Random(1);
            int pageCount = (int) (bytes / BYTES_PER_KEY);
            List<int[]> links = new ArrayList<>();
            int[] linkCounts = new int[pageCount];
            writeLines(directory.resolve("input.txt"), bytes, () -> {
                // The sources rotate, so that every page has links.
                int[] link = {links.size() % pageCount, random.nextInt(pageCount)};
                links.add(link);
                linkCounts[link[0]]++;
                return "wiki/page-" + link[0] + " wiki/page-" + link[1];
            });
            double[] ranks = new double[pageCount];
            Arrays.fill(ranks, 1);
            for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
                double[] received = new double[pageCount];
                links.forEach(link -> received[link[1]] += ranks[link[0]] / linkCounts[link[0]]);
                Arrays.setAll(ranks, page -> 0.15 + 0.85 * received[page]);
            }
            return IntStream.range(0, pageCount)
                    .mapToObj(page -> "wiki/page-" + page + " " + ranks[page])
                    .toList();
        }

        // The output has four decimal places.
        @Override
        boolean matchesOutput(List<String> expected, List<String> actual) {
            List<String> expectedLines = sortLines(expected);
            List<String> actualLines = sortLines(actual);
            return expected.size() == actual.size()
                    && IntStream.range(0, expected.size()).allMatch(index -> {
                        String[] expectedRank = expectedLines.get(index).split(" ", 2);
                        String[] actualRank = actualLines.get(index).split(" ", 2);
                        return expectedRank[0].equals(actualRank[0])
                                && Math.abs(Double.parseDouble(expectedRank[1]) - Double.parseDouble(actualRank[1]))
                                        < 1e-4;
                    });
        }
    };

    private static final int CITY_COUNT = 1_000;
    private static final int ITERATION_COUNT = 5;

    /** The input size per customer or page. */
    private static final int BYTES_PER_KEY = 500;

    private final String fileName;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> arguments;

    ExampleProgram(String fileName, String... arguments) {
        this.fileName = fileName;
        this.arguments = List.of(arguments);
    }

    /** Writes about {@code bytes} bytes of input to {@code directory}, and returns the expected output lines. */
    abstract List<String> generateInput(Path directory, long bytes) throws IOException;

    boolean matchesOutput(List<String> expected, List<String> actual) {
        return expected.equals(actual);
    }

    String getFileName() {
        return fileName;
    }

    /** Returns the arguments before the output directory. Their paths are relative to the input's directory. */
    List<String> getInputArguments() {
        return arguments;
    }

    String getBenchmarkName() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static void writeLines(Path file, long minLength, Supplier<String> lines) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            for (long length = 0; length < minLength; ) {
                String line = lines.get() + "\n";
                out.write(line);
                length += line.length();
            }
        }
    }

    private static List<String> sortLines(List<String> lines) {
        return lines.stream().sorted().toList();
    }
}

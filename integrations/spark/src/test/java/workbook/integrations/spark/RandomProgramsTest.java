package workbook.integrations.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.kit.storage.Directories;
import workbook.rdd.JavaPairRDD;
import workbook.rdd.JavaRDD;
import workbook.rdd.JavaRDDLike;
import workbook.testkit.Seeds;

/** Runs each {@link RandomProgram} on Spark and on the workbook. {@code -Dprograms=N} sets their number. */
class RandomProgramsTest {
    private static final int DEFAULT_PROGRAM_COUNT = 500;
    private static final int PROGRAM_COUNT = Integer.getInteger("programs", DEFAULT_PROGRAM_COUNT);

    /** A tiny Spark job mostly waits for its scheduler's threads. */
    private static final int CONCURRENT_PROGRAMS = 4;

    private record Outcome(long seed, List<?> onSpark, List<?> onWorkbook) {}

    @Test
    void givesTheSameResultsAsSpark(@TempDir Path directory) throws Exception {
        List<String> allLines = new ArrayList<>();
        List<Outcome> mismatches = new ArrayList<>();
        try (PortableProgramRunner runner = new PortableProgramRunner(RandomProgram.class, directory);
                ExecutorService threads = Executors.newFixedThreadPool(CONCURRENT_PROGRAMS)) {
            List<Future<Outcome>> outcomes = Seeds.streamSeeds(PROGRAM_COUNT)
                    .mapToObj(seed -> threads.submit(() -> runOnBoth(runner, directory.resolve("seed" + seed), seed)))
                    .toList();
            for (Future<Outcome> future : outcomes) {
                Outcome outcome = future.get();
                outcome.onWorkbook().forEach(line -> allLines.add(line.toString()));
                if (!outcome.onWorkbook().equals(outcome.onSpark())) {
                    mismatches.add(outcome);
                }
            }
        }

        assertThat(mismatches)
                .as("The programs whose results differ. Run one with -Dprograms=1 -D%s=SEED", Seeds.PROPERTY)
                .isEmpty();
        assertThat(allLines)
                .filteredOn(line -> line.startsWith("recomputed"))
                .as("Cached partitions and shuffle output are computed once")
                .allMatch(line -> line.startsWith("recomputed 0 "));
        if (PROGRAM_COUNT >= DEFAULT_PROGRAM_COUNT && Seeds.getFirstSeed() == 1) {
            assertEveryAlternativeRan(allLines);
        }
    }

    /** Both engines use the same {@code files}, because {@code wholeTextFiles} returns paths. */
    private static Outcome runOnBoth(PortableProgramRunner runner, Path files, long seed) {
        try {
            List<?> onSpark = (List<?>) runner.runOnSpark("runProgram", files, seed);
            Directories.deleteTree(files);
            return new Outcome(seed, onSpark, (List<?>) runner.runOnWorkbook("runProgram", files, seed));
        } catch (Exception e) {
            throw new AssertionError("The program of seed " + seed + " threw", e);
        }
    }

    /** A choice is logged as {@code chose KIND INDEX of COUNT}. */
    private static void assertEveryAlternativeRan(List<String> lines) {
        Map<String, Set<String>> choicesByKind = lines.stream()
                .filter(line -> line.startsWith("chose "))
                .collect(Collectors.groupingBy(line -> line.replaceFirst("\\d+ of ", ""), Collectors.toSet()));
        assertThat(choicesByKind)
                .isNotEmpty()
                .allSatisfy((kind, choices) -> assertThat(choices)
                        .as("The alternatives that ran")
                        .hasSize(Integer.parseInt(kind.replaceAll("\\D", ""))));
    }

    @Test
    void callsEveryMethodOfTheRddClasses() {
        List<Class<?>> rddTypes = List.of(JavaRDDLike.class, JavaRDD.class, JavaPairRDD.class);
        JavaClasses classes = new ClassFileImporter()
                .importClasses(Stream.concat(rddTypes.stream(), Stream.of(RandomProgram.class))
                        .toArray(Class<?>[]::new));
        Set<String> calledMethods = classes.get(RandomProgram.class).getAccessesFromSelf().stream()
                .flatMap(access -> access.getTarget().resolveMember().stream())
                .map(member -> member.getFullName())
                .collect(Collectors.toSet());

        assertThat(rddTypes.stream()
                        .flatMap(type -> classes.get(type).getMethods().stream())
                        .filter(method -> method.getModifiers().contains(JavaModifier.PUBLIC))
                        .filter(method -> !calledMethods.contains(method.getFullName()))
                        .map(method -> method.getName()))
                .as("The methods that no random program calls, because they describe the lineage")
                .containsExactlyInAnyOrder("rdd", "toString", "toDebugString");
    }
}

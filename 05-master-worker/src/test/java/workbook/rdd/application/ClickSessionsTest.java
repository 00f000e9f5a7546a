package workbook.rdd.application;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.ExceptionAssertions.assertDoesNotThrow;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.kit.sim.InvariantDescription;
import workbook.kit.sim.Simulation;
import workbook.testkit.Exercise;
import workbook.testkit.Seeds;
import workbook.testkit.SimilarIds;
import workbook.testkit.Step;
import workbook.testkit.sim.SimulationRunner;

@Exercise
@Tag("05")
@Tag("5.11")
class ClickSessionsTest {
    private static final String SESSIONS = "sessions";
    private static final String NEXT_PAGES = "next-pages";
    private static final InvariantDescription RECOMPUTATION_RULE = new InvariantDescription(
            "Rule 22: the output is the same when a partition is computed again.",
            "does a function use a static field, a random number or the order of a group?");

    private static ApplicationSimulation runWithoutFaults(List<String> clicks) {
        ApplicationSimulation simulation = new ApplicationSimulation(Simulation.createUntraced(Seeds.getFirstSeed()));
        assertDoesNotThrow("The application accepts valid input", () -> simulation.runApplication(clicks));
        return simulation;
    }

    private static List<String> computeOutput(String name, String... clicks) {
        return runWithoutFaults(List.of(clicks)).readOutput(name);
    }

    private static GeneratedClickLog generateLog() {
        return GeneratedClickLog.generateRandom(
                Simulation.createUntraced(Seeds.getFirstSeed()).getRandom("clicks"));
    }

    private static void checkUnderFaults(
            int seedCount,
            Consumer<ApplicationSimulation> injectFaults,
            String name,
            Function<GeneratedClickLog, List<String>> getExpected) {
        SimulationRunner.runSeeds(seedCount, sim -> {
            GeneratedClickLog log = GeneratedClickLog.generateRandom(sim.getRandom("clicks"));
            ApplicationSimulation simulation = new ApplicationSimulation(sim);
            injectFaults.accept(simulation);
            simulation.runApplication(log.clicks());

            List<String> missing = new ArrayList<>(getExpected.apply(log));
            List<String> unexpected = new ArrayList<>(simulation.readOutput(name));
            unexpected.removeIf(missing::remove);
            if (!missing.isEmpty() || !unexpected.isEmpty()) {
                sim.reportViolation(
                        RECOMPUTATION_RULE,
                        "OUTPUT/%s lacks %d lines, such as %s, and has %d unexpected ones, such as %s"
                                .formatted(
                                        name,
                                        missing.size(),
                                        missing.stream().limit(2).toList(),
                                        unexpected.size(),
                                        unexpected.stream().limit(2).toList()));
            }
        });
    }

    @Nested
    @Step(number = 1, title = "Find the sessions")
    class FindingSessions {
        @Test
        void writesOneLinePerSession() {
            assertThat(computeOutput(SESSIONS, "100,ada,/home", "160,ada,/docs", "170,bao,/home", "9000,ada,/blog"))
                    .as("Each session is a line user,firstTime,lastTime,clickCount")
                    .containsExactlyInAnyOrder("ada,100,160,2", "ada,9000,9000,1", "bao,170,170,1");
        }

        @Test
        void measuresEachGapFromThePreviousClick() {
            assertThat(computeOutput(SESSIONS, "0,ada,/a", "1800,ada,/a", "3600,ada,/a", "5401,ada,/a"))
                    .as("A session ends only at a gap of more than 1,800 s after the previous click")
                    .containsExactlyInAnyOrder("ada,0,3600,3", "ada,5401,5401,1");
        }

        @Test
        void ordersClicksByTime() {
            assertThat(computeOutput(SESSIONS, "1000,ada,/a", "5000,ada,/b", "900,ada,/c", "2000,ada,/d"))
                    .as("The log is in no particular order, so sort each user's clicks by numeric time")
                    .containsExactlyInAnyOrder("ada,900,2000,3", "ada,5000,5000,1");
        }

        @Test
        void acceptsLongTimesAndEqualLines() {
            assertThat(computeOutput(SESSIONS, "4294967301,ada,/a", "5,ada,/a", "5,ada,/a"))
                    .as("A time is a long, and equal lines are separate clicks")
                    .containsExactlyInAnyOrder("ada,5,5,2", "ada,4294967301,4294967301,1");
        }

        @Test
        void keepsSimilarUsersApart() {
            SimilarIds.checkHashCollision(List.of("Aa", "BB"), (first, second) -> {
                List<String> users = List.of(first, second, "aa", "New York", "New", "Zoë");
                assertThat(runWithoutFaults(users.stream()
                                        .map(user -> "7," + user + ",/a")
                                        .toList())
                                .readOutput(SESSIONS))
                        .as("A user is any string without commas")
                        .containsExactlyInAnyOrderElementsOf(
                                users.stream().map(user -> user + ",7,7,1").toList());
            });
        }

        @Test
        void writesNoLinesForAnEmptyLog() {
            assertThat(computeOutput(SESSIONS))
                    .as("An empty log has no session")
                    .isEmpty();
        }

        @Test
        void sendsNoRecordsToTheDriver() {
            GeneratedClickLog log = generateLog();
            ApplicationSimulation simulation = runWithoutFaults(log.clicks());

            assertThat(simulation.readOutput(SESSIONS))
                    .as("The sessions of a shuffled log")
                    .containsExactlyInAnyOrderElementsOf(log.sessions());
            assertThat(simulation.getDriverRecordCount())
                    .as("Rule 22: the log does not fit in the driver, so call no action such as collect")
                    .isZero();
        }

        @Test
        void survivesTheLossOfAllMapOutput() {
            checkUnderFaults(2, run -> run.restartWorkersDuringAction(1), SESSIONS, GeneratedClickLog::sessions);
        }

        @Test
        void survivesRandomFaults() {
            checkUnderFaults(10, ApplicationSimulation::injectRandomFaults, SESSIONS, GeneratedClickLog::sessions);
        }
    }

    @Nested
    @Step(number = 2, title = "Find each page's most frequent next page")
    class FindingNextPages {
        /** Returns a two-click session of a new user for each transition, which is written as {@code "from to"}. */
        private List<String> computeNextPages(List<String> transitions) {
            List<String> clicks = new ArrayList<>();
            for (String transition : transitions) {
                String[] pages = transition.split(" ", 2);
                String user = "user" + clicks.size();
                clicks.addAll(List.of("1," + user + "," + pages[0], "2," + user + "," + pages[1]));
            }
            return runWithoutFaults(clicks).readOutput(NEXT_PAGES);
        }

        @Test
        void selectsTheMostFrequentNextPage() {
            assertThat(computeNextPages(List.of("/a /b", "/a /c", "/d /d", "/a /c", "/a /d", "/a /b", "/a /c")))
                    .as("Each line is page,nextPage,count, for the most frequent next page")
                    .containsExactlyInAnyOrder("/a,/c,3", "/d,/d,1");
        }

        @Test
        void breaksATieByTheLeastNextPage() {
            List<String> transitions = new ArrayList<>();
            for (String transition : List.of("/a /y", "/a /x", "/a /z", "/b /m", "/b /n", "/c /q", "/c /p")) {
                // Over 127, so that equal counts are different Long instances.
                transitions.addAll(Collections.nCopies(130, transition));
            }

            assertThat(computeNextPages(transitions))
                    .as("A tie goes to the least nextPage")
                    .containsExactlyInAnyOrder("/a,/x,130", "/b,/m,130", "/c,/p,130");
        }

        @Test
        void countsOnlyClicksWithinOneSession() {
            assertThat(computeOutput(NEXT_PAGES, "0,ada,/a", "10,bao,/x", "20,ada,/b", "9000,ada,/c", "9001,ada,/d"))
                    .as("A next page is in the same session of the same user")
                    .containsExactlyInAnyOrder("/a,/b,1", "/c,/d,1");
        }

        @Test
        void ordersSimultaneousClicksByPage() {
            assertThat(computeOutput(NEXT_PAGES, "5,ada,/b", "5,ada,/c", "5,ada,/a"))
                    .as("Clicks at the same time are ordered by page")
                    .containsExactlyInAnyOrder("/a,/b,1", "/b,/c,1");
        }

        @Test
        void sortsTheLinesAcrossPartFiles() {
            // As whole lines, "/a+,..." would precede "/a,...".
            List<String> pages = List.of("/B", "/a", "/a+", "/page10", "/page2", "/page3", "/zebra", "/é");

            assertThat(computeNextPages(
                            pages.reversed().stream().map(page -> page + " /x").toList()))
                    .as("The lines are sorted by page, across the part files")
                    .containsExactlyElementsOf(
                            pages.stream().map(page -> page + ",/x,1").toList());
        }

        @Test
        void survivesTheLossOfAllMapOutputInEachAction() {
            IntStream.rangeClosed(1, runWithoutFaults(generateLog().clicks()).getActionCount())
                    .forEach(action -> checkUnderFaults(
                            1,
                            run -> run.restartWorkersDuringAction(action),
                            NEXT_PAGES,
                            GeneratedClickLog::nextPages));
        }

        @Test
        void survivesRandomFaults() {
            checkUnderFaults(10, ApplicationSimulation::injectRandomFaults, NEXT_PAGES, GeneratedClickLog::nextPages);
        }
    }
}

package workbook.cluster.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.calls.api.Dataset;
import workbook.calls.api.Dataset.Dependency;
import workbook.cluster.fixtures.StatelessAssertions;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.PropertyCheck;
import workbook.testkit.SimilarIds;
import workbook.testkit.Step;

@Exercise
@Tag("05")
@Tag("5.6")
class DagSchedulerTest {
    private static final String NARROW_RULE = "Rule 11: datasets with a narrow dependency are in the same stage";
    private static final String SHUFFLE_RULE = "Rule 11: a shuffle ends a stage";
    private static final String STAGE_ORDER_RULE = "Rule 12: a stage comes after the stages that it reads";
    private static final String PLANNED_ONCE_RULE = "Rule 12: a shared dataset or stage is planned once";

    private final DagScheduler scheduler = new DagScheduler();

    private final Dataset read = Dataset.ofSource("read", 8);
    private final Dataset words = read.addNarrowStep("words");
    private final Dataset combine = words.addNarrowStep("combine");
    private final Dataset sum = combine.addShuffleStep("sum", 3);
    private final Dataset format = sum.addNarrowStep("format");

    private static Dataset createDataset(String step, int partitions, Dependency... dependencies) {
        return new Dataset(step, partitions, List.of(dependencies));
    }

    private static Dependency createNarrowDependency(Dataset parent) {
        return new Dependency(parent, false);
    }

    private static Dependency createShuffleDependency(Dataset parent) {
        return new Dependency(parent, true);
    }

    @Nested
    @Step(number = 1, title = "Pipeline narrow dependencies")
    class Pipelining {
        @Test
        void returnsOnlyTheSourceForASourceDataset() {
            assertThat(scheduler.getPipelinedDatasets(read))
                    .as("A dataset without parents is the only dataset of its stage")
                    .containsExactly(read);
        }

        @Test
        void pipelinesNarrowStepsParentsFirst() {
            assertThat(scheduler.getPipelinedDatasets(combine)).as(NARROW_RULE).containsExactly(read, words, combine);
        }

        @Test
        void stopsTraversalAtAShuffle() {
            assertThat(scheduler.getPipelinedDatasets(format)).as(SHUFFLE_RULE).containsExactly(sum, format);
        }

        @Test
        void followsEveryNarrowParent() {
            Dataset other = Dataset.ofSource("other", 8);
            Dataset zip = createDataset("zip", 8, createNarrowDependency(read), createNarrowDependency(other));

            assertThat(scheduler.getPipelinedDatasets(zip))
                    .as(NARROW_RULE)
                    .containsExactlyInAnyOrder(read, other, zip)
                    .endsWith(zip);
        }

        @Test
        void listsASharedParentOnceAndFirst() {
            Dataset zip = createDataset("zip", 8, createNarrowDependency(read), createNarrowDependency(combine));

            assertThat(scheduler.getPipelinedDatasets(zip))
                    .as(PLANNED_ONCE_RULE)
                    .containsExactly(read, words, combine, zip);
        }

        @Test
        void pipelinesAnyGraph() {
            checkRandomGraphs(last -> assertValidPipeline(scheduler.getPipelinedDatasets(last), last));
        }
    }

    @Nested
    @Step(number = 2, title = "Find a stage's inputs")
    class StageInputs {
        @Test
        void createsTheFirstStageWithNoInputs() {
            assertThat(scheduler.createStage(combine))
                    .as("A stage without a shuffle dependency has no inputs")
                    .isEqualTo(new StagePlan(List.of(read, words, combine), List.of()));
        }

        @Test
        void usesTheShuffleParentAsStageInput() {
            assertThat(scheduler.createStage(format))
                    .as(SHUFFLE_RULE)
                    .isEqualTo(new StagePlan(List.of(sum, format), List.of(combine)));
        }

        @Test
        void usesOnlyTheNearestShuffleAsInput() {
            assertThat(scheduler.createStage(format.addShuffleStep("top", 1)).inputs())
                    .as("Rule 11: the ancestors of an input belong to other stages")
                    .containsExactly(format);
        }

        @Test
        void includesTheShuffleOfAMidStageJoin() {
            Dataset names = Dataset.ofSource("names", 2);
            Dataset join = createDataset("join", 3, createNarrowDependency(format), createShuffleDependency(names));

            assertThat(scheduler.createStage(join.addNarrowStep("print")).inputs())
                    .as("Rule 11: every shuffle into a stage is one of its inputs")
                    .containsExactlyInAnyOrder(combine, names);
        }

        @Test
        void deduplicatesTheInputsOfASelfJoin() {
            Dataset pairs = createDataset("pairs", 2, createShuffleDependency(words), createShuffleDependency(words));

            assertThat(scheduler.createStage(pairs).inputs())
                    .as(PLANNED_ONCE_RULE)
                    .containsExactly(words);
        }

        @Test
        void findsTheInputsInAnyGraph() {
            checkRandomGraphs(last -> assertValidStage(scheduler.createStage(last), last));
        }
    }

    @Nested
    @Step(number = 3, title = "Sort stages topologically")
    class Ordering {
        @Test
        void plansOneStageForAJobWithNoShuffle() {
            assertThat(scheduler.planStages(combine))
                    .as(NARROW_RULE)
                    .extracting(StagePlan::getOutput)
                    .containsExactly(combine);
        }

        @Test
        void plansWordCountAsAMapStageAndAReduceStage() {
            assertThat(scheduler.planStages(format))
                    .as(STAGE_ORDER_RULE)
                    .containsExactly(
                            new StagePlan(List.of(read, words, combine), List.of()),
                            new StagePlan(List.of(sum, format), List.of(combine)));
        }

        @Test
        void plansOneTaskPerPartition() {
            assertThat(scheduler.planStages(format.addShuffleStep("top", 1)))
                    .as("Each stage has one task per partition of its output")
                    .extracting(StagePlan::getTaskCount)
                    .containsExactly(8, 3, 1);
        }

        @Test
        void plansASharedStageOnceBeforeItsReaders() {
            Dataset shortPathFirst =
                    createDataset("join", 2, createShuffleDependency(combine), createShuffleDependency(format));
            Dataset longPathFirst =
                    createDataset("join", 2, createShuffleDependency(format), createShuffleDependency(combine));

            for (Dataset join : List.of(shortPathFirst, longPathFirst)) {
                assertThat(scheduler.planStages(join))
                        .extracting(StagePlan::getOutput)
                        .as(PLANNED_ONCE_RULE)
                        .doesNotHaveDuplicates()
                        .as(STAGE_ORDER_RULE)
                        .containsExactly(combine, format, join);
            }
        }

        @Test
        void keepsNoStateBetweenJobs() {
            scheduler.planStages(format);

            assertThat(scheduler.planStages(sum))
                    .as("The plan of a job does not depend on earlier jobs")
                    .extracting(StagePlan::getOutput)
                    .containsExactly(combine, sum);
        }

        @Test
        void ordersEveryStageAfterItsInputsInAnyGraph() {
            checkRandomGraphs(DagSchedulerTest.this::assertValidPlan);
        }

        @Test
        void distinguishesSimilarDatasets() {
            SimilarIds.checkStringPairs(step -> Dataset.ofSource(step, 8), (first, second) -> {
                Dataset join = createDataset(
                        "join",
                        8,
                        createNarrowDependency(first),
                        createNarrowDependency(second),
                        createShuffleDependency(first),
                        createShuffleDependency(second));
                List<StagePlan> stages = scheduler.planStages(join);

                assertThat(stages)
                        .map(StagePlan::getOutput)
                        .as("Each of two distinct inputs has its own stage")
                        .containsExactlyInAnyOrder(first, second, join);
                assertValidStage(stages.getLast(), join);
            });
        }

        @Test
        void plansALongChainOfShuffles() {
            Dataset result = read;
            for (int iteration = 0; iteration < 40; iteration++) {
                result = result.addShuffleStep("iterate", 8);
            }

            assertThat(scheduler.planStages(result).size())
                    .as("The stage count for 40 shuffles, all with the same step name")
                    .isEqualTo(41);
        }

        @Test
        void distinguishesDatasetsThatDifferInOneComponent() {
            Dependency narrowRead = createNarrowDependency(read);
            Dependency shuffledRead = createShuffleDependency(read);
            List<Dataset> parents = List.of(
                    createDataset("step", 8),
                    createDataset("step", 8, narrowRead),
                    createDataset("step", 8, shuffledRead),
                    createDataset("step", 8, narrowRead, shuffledRead),
                    createDataset("step", 8, shuffledRead, narrowRead),
                    createDataset("step", 8, createShuffleDependency(Dataset.ofSource("read", 1))),
                    createDataset("step", 8, createShuffleDependency(Dataset.ofSource("read", 200))));
            Dataset zip = new Dataset(
                    "zip",
                    8,
                    parents.stream()
                            .map(DagSchedulerTest::createNarrowDependency)
                            .toList());
            Dataset join = new Dataset(
                    "join",
                    8,
                    parents.stream()
                            .map(DagSchedulerTest::createShuffleDependency)
                            .toList());

            assertValidPlan(zip);
            assertValidPlan(join);
        }

        @Test
        void endsAStageAtAShuffleForAnyPartitionCounts() {
            for (int parentCount : List.of(1, 2, 200)) {
                for (int childCount : List.of(1, 2, 200)) {
                    assertValidPlan(Dataset.ofSource("read", parentCount)
                            .addNarrowStep("map")
                            .addShuffleStep("reduce", childCount)
                            .addNarrowStep("write"));
                }
            }
        }

        @Test
        void plansALongPipelineAndAWideJoin() {
            Dataset pipeline = sum;
            List<Dependency> dependencies = new ArrayList<>();
            for (int index = 0; index < 70; index++) {
                pipeline = pipeline.addNarrowStep("map " + index);
                dependencies.add(createShuffleDependency(Dataset.ofSource("read " + index, 2)));
            }
            dependencies.add(createNarrowDependency(pipeline));

            assertValidPlan(new Dataset("join", 3, dependencies));
        }

        @Test
        void isStateless() {
            scheduler.planStages(format);

            StatelessAssertions.assertStateless(scheduler, Dataset.class);
        }

        @Test
        void followsTheDesignRules() {
            scheduler.planStages(format);

            DesignRules.of(DagScheduler.class).forbidDependenciesOnOtherExercises();
        }
    }

    private void assertValidPlan(Dataset result) {
        List<StagePlan> stages = scheduler.planStages(result);
        List<Dataset> plannedOutputs = new ArrayList<>();
        Set<Dataset> requiredOutputs = new HashSet<>(Set.of(result));
        for (StagePlan stage : stages) {
            assertValidStage(stage, stage.getOutput());
            assertThat(stage.inputs()).as(STAGE_ORDER_RULE).isSubsetOf(plannedOutputs);
            plannedOutputs.add(stage.getOutput());
            requiredOutputs.addAll(stage.inputs());
        }
        assertThat(plannedOutputs)
                .as("Rule 12: there is one stage for the result, and one for each input of a stage")
                .containsExactlyInAnyOrderElementsOf(requiredOutputs);
        assertThat(new DagScheduler().planStages(SimilarIds.copyOf(result)))
                .as("The order must be deterministic: an equal graph has an equal plan")
                .isEqualTo(stages);
    }

    private static void assertValidPipeline(List<Dataset> datasets, Dataset last) {
        assertThat(datasets)
                .as(PLANNED_ONCE_RULE)
                .doesNotHaveDuplicates()
                .as("The output of a stage is its last dataset")
                .endsWith(last);
        Set<Dataset> required = new HashSet<>(Set.of(last));
        for (int index = 0; index < datasets.size(); index++) {
            List<Dataset> parents = findParents(List.of(datasets.get(index)), false);
            assertThat(parents)
                    .as(NARROW_RULE + ", and a parent comes before its child")
                    .isSubsetOf(datasets.subList(0, index));
            required.addAll(parents);
        }
        assertThat(datasets).as(SHUFFLE_RULE).isSubsetOf(required);
    }

    private static void assertValidStage(StagePlan stage, Dataset last) {
        assertValidPipeline(stage.datasets(), last);
        assertThat(stage.inputs())
                .as("Rule 11: the inputs are the distinct shuffle parents of the stage's datasets")
                .containsExactlyInAnyOrderElementsOf(Set.copyOf(findParents(stage.datasets(), true)));
    }

    private static List<Dataset> findParents(List<Dataset> datasets, boolean shuffle) {
        List<Dataset> parents = new ArrayList<>();
        for (Dataset dataset : datasets) {
            dataset.dependencies().stream()
                    .filter(dependency -> dependency.shuffle() == shuffle)
                    .forEach(dependency -> parents.add(dependency.parent()));
        }
        return parents;
    }

    private static void checkRandomGraphs(Consumer<Dataset> check) {
        Arbitrary<Dataset> graphs = Arbitraries.integers()
                .between(0, 5)
                .list()
                .ofMaxSize(3)
                .list()
                .ofMinSize(1)
                .ofMaxSize(7)
                .map(DagSchedulerTest::createGraph);
        PropertyCheck.checkForAll(150, graphs, check::accept);
    }

    /**
     * Returns the last of one dataset per element of {@code choices}, in which each number selects an earlier dataset
     * and a dependency type. Distinct datasets may have the same step name, and each dependency copies its parent.
     */
    private static Dataset createGraph(List<List<Integer>> choices) {
        List<Dataset> datasets = new ArrayList<>(List.of(Dataset.ofSource("read", 8)));
        for (List<Integer> edges : choices) {
            List<Dependency> dependencies = edges.stream()
                    .map(edge -> new Dependency(
                            SimilarIds.copyOf(datasets.reversed().get(edge / 2 % datasets.size())), edge % 2 == 1))
                    .toList();
            datasets.add(new Dataset("step " + datasets.size() % 2, 8, dependencies));
        }
        return datasets.getLast();
    }
}

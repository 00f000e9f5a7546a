package workbook.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.cluster.api.protocol.ResourceRequest.PlacementPolicy.PACKED;
import static workbook.cluster.api.protocol.ResourceRequest.PlacementPolicy.SPREAD;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.cluster.api.protocol.ResourceRequest;
import workbook.cluster.api.protocol.Resources;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.fixtures.ClusterTestData;
import workbook.cluster.fixtures.StatelessAssertions;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.PropertyCheck;
import workbook.testkit.Step;

@Exercise
@Tag("05")
@Tag("5.5")
class ExecutorPlacementTest {
    private static final int GIB = 1024;
    private static final int LARGE_MEMORY_MIB = 64 * GIB;
    private static final List<Optional<Integer>> FIXED_EXECUTOR_CORES =
            List.of(Optional.of(1), Optional.of(2), Optional.of(130));

    private record PlacementCall(ResourceRequest request, int requestedCores, List<WorkerOffer> offers) {}

    private final PlacementStrategy placement = new ExecutorPlacement();

    @Nested
    @Step(number = 1, title = "Pack executors of a fixed size")
    class Packing {
        @Test
        void fillsOneWorkerBeforeTheNext() {
            assertThat(placeAndCountCores(createOffers(10, 10, 10), createFixedSizeRequest(2, PACKED), 10))
                    .as("Cores per worker: PACKED fills one worker before it uses the next")
                    .containsExactly(10, 0, 0);
            assertThat(placeAndCountCores(createOffers(10, 10, 10), createFixedSizeRequest(2, PACKED), 14))
                    .as("Cores per worker: PACKED fills one worker before it uses the next")
                    .containsExactly(10, 4, 0);
        }

        @Test
        void returnsOneAllocationPerExecutor() {
            ExecutorAllocation allocation = new ExecutorAllocation(createWorkerId(0), new Resources(3, GIB));

            assertThat(placement.placeExecutors(createFixedSizeRequest(3, PACKED), 10, createOffers(10, 10)))
                    .as("10 cores allow 3 executors of 3 cores, and 1 core is not allocated")
                    .containsExactly(allocation, allocation, allocation);
        }

        @Test
        void startsWithTheMostFreeCores() {
            assertThat(placeAndCountCores(createOffers(4, 8, 6), createFixedSizeRequest(2, PACKED), 10))
                    .as("Cores per worker: PACKED starts with the worker that has the most free cores")
                    .containsExactly(0, 8, 2);
        }

        @Test
        void stopsWhenMemoryIsExhausted() {
            List<WorkerOffer> offers = List.of(
                    createOffer(0, 8, 2 * GIB), createOffer(1, 6, GIB - 1), createOffer(2, 4, LARGE_MEMORY_MIB));

            assertThat(placeAndCountCores(offers, createFixedSizeRequest(1, PACKED), 100))
                    .as("Rule 8: allocating cores without enough memory is overcommitment")
                    .containsExactly(2, 0, 4);
        }

        @Test
        void allowsExecutorsThatNeedNoMemory() {
            ResourceRequest zeroMemoryRequest = new ResourceRequest(100, Optional.of(1), 0, PACKED);

            assertThat(placeAndCountCores(List.of(createOffer(0, 2, 0)), zeroMemoryRequest, 100))
                    .as("Executors of 0 MiB are limited only by the free cores")
                    .containsExactly(2);
        }

        @Test
        void addsToAWorkerThatAlreadyHostsTheApplication() {
            List<WorkerOffer> offers =
                    List.of(new WorkerOffer(createWorkerId(0), new Resources(4, LARGE_MEMORY_MIB), true));

            assertThat(placeAndCountCores(offers, createFixedSizeRequest(2, PACKED), 4))
                    .as("A worker may run several fixed-size executors of one application")
                    .containsExactly(4);
        }

        @Test
        void placesLargeExecutorsWithoutOverflow() {
            checkLargeRequests(PACKED, FIXED_EXECUTOR_CORES);
        }

        @Test
        void packsAnyRequest() {
            checkRandomRequests(generateIntegersBetween(1, 4).map(Optional::of), PACKED);
        }
    }

    @Nested
    @Step(number = 2, title = "Spread executors round-robin")
    class Spreading {
        @Test
        void assignsWholeExecutorsForSpark8881() {
            assertThat(placeAndCountCores(createOffers(16, 16, 16, 16), createFixedSizeRequest(16, SPREAD), 48))
                    .as("Rule 8 (SPARK-8881): allocate whole executors of 16 cores, not 12 cores per worker")
                    .containsExactly(16, 16, 16, 0);
        }

        @Test
        void assignsExecutorsRoundRobin() {
            assertThat(placeAndCountCores(createOffers(10, 10, 10), createFixedSizeRequest(2, SPREAD), 10))
                    .as("Cores per worker: SPREAD assigns one executor to each worker in turn")
                    .containsExactly(4, 4, 2);
            assertThat(placeAndCountCores(createOffers(10, 10, 10), createFixedSizeRequest(3, SPREAD), 10))
                    .as("Cores per worker: SPREAD assigns one executor to each worker in turn")
                    .containsExactly(3, 3, 3);
        }

        @Test
        void skipsFullWorkers() {
            assertThat(placeAndCountCores(createOffers(8, 2, 1), createFixedSizeRequest(1, SPREAD), 9))
                    .as("Units that exceed a worker's capacity are assigned to the other workers")
                    .containsExactly(6, 2, 1);
        }

        @Test
        void stopsWhenNoCapacityRemains() {
            assertThat(placeAndCountCores(createOffers(2, 3), createFixedSizeRequest(1, SPREAD), Integer.MAX_VALUE))
                    .as("Cores per worker: a request that exceeds the capacity gets all of it")
                    .containsExactly(2, 3);
            assertThat(placement.placeExecutors(createFixedSizeRequest(1, SPREAD), 4, List.of()))
                    .as("Without offers, nothing is allocated")
                    .isEmpty();
        }

        @Test
        void spreadsAnyRequest() {
            checkRandomRequests(generateIntegersBetween(1, 4).map(Optional::of), SPREAD);
        }

        @Test
        void spreadsLargeExecutorsWithoutOverflow() {
            checkLargeRequests(SPREAD, FIXED_EXECUTOR_CORES);
        }
    }

    @Nested
    @Step(number = 3, title = "Place executors of variable size")
    class Sizing {
        @Test
        void mergesAWorker_sCoresIntoOneExecutor() {
            assertThat(placement.placeExecutors(createVariableSizeRequest(SPREAD), 10, createOffers(10, 10, 10)))
                    .as("The cores that are assigned to one worker form one executor")
                    .containsExactlyInAnyOrder(
                            new ExecutorAllocation(createWorkerId(0), new Resources(4, GIB)),
                            new ExecutorAllocation(createWorkerId(1), new Resources(3, GIB)),
                            new ExecutorAllocation(createWorkerId(2), new Resources(3, GIB)));
        }

        @Test
        void createsNoExecutorWithoutCores() {
            assertThat(placement.placeExecutors(createVariableSizeRequest(PACKED), 10, createOffers(10, 10, 10)))
                    .as("A worker with 0 assigned cores gets no allocation")
                    .containsExactly(new ExecutorAllocation(createWorkerId(0), new Resources(10, GIB)));
        }

        @Test
        void countsExecutorMemoryOnce() {
            assertThat(placeAndCountCores(
                            List.of(createOffer(0, 8, GIB), createOffer(1, 8, GIB - 1)),
                            createVariableSizeRequest(SPREAD),
                            16))
                    .as("An executor's memory does not depend on its core count")
                    .containsExactly(8, 0);
        }

        @Test
        void skipsAWorkerThatAlreadyHostsTheApplication() {
            List<WorkerOffer> offers = List.of(
                    new WorkerOffer(createWorkerId(0), new Resources(8, LARGE_MEMORY_MIB), true),
                    createOffer(1, 4, LARGE_MEMORY_MIB));

            assertThat(placeAndCountCores(offers, createVariableSizeRequest(SPREAD), 8))
                    .as("A worker runs at most one variable-size executor per application")
                    .containsExactly(0, 4);
        }

        @Test
        void neverOvercommitsAndLeavesNoCapacityUnused() {
            checkRandomRequests(Arbitraries.just(Optional.empty()), PACKED, SPREAD);
        }

        @Test
        void isStateless() {
            placement.placeExecutors(createFixedSizeRequest(2, SPREAD), 4, createOffers(4, 4));
            placement.placeExecutors(createVariableSizeRequest(PACKED), 4, createOffers(4, 4));

            StatelessAssertions.assertStateless(placement, ExecutorAllocation.class);
        }

        @Test
        void allocatesAllFreeCoresToAnUnlimitedRequest() {
            for (ResourceRequest.PlacementPolicy policy : List.of(PACKED, SPREAD)) {
                assertValidPlacement(new PlacementCall(
                        createVariableSizeRequest(policy),
                        Integer.MAX_VALUE,
                        createOffers(Resources.MAX_CORES, 129, 0)));
            }
        }

        @Test
        void placesLargeVariableSizeExecutorsWithoutOverflow() {
            checkLargeRequests(PACKED, List.of(Optional.empty()));
            checkLargeRequests(SPREAD, List.of(Optional.empty()));
        }

        @Test
        void usesHundredsOfWorkers() {
            List<WorkerOffer> offers =
                    createOffers(IntStream.generate(() -> 2).limit(300).toArray());
            for (ResourceRequest.PlacementPolicy policy : List.of(PACKED, SPREAD)) {
                for (ResourceRequest request :
                        List.of(createFixedSizeRequest(2, policy), createVariableSizeRequest(policy))) {
                    assertThat(placeAndCountCores(offers, request, 600))
                            .as("Cores per worker: %s gets all 600 cores of 300 workers", request)
                            .containsOnly(2);
                }
            }
        }

        @Test
        void followsTheDesignRules() {
            DesignRules.of(ExecutorPlacement.class).forbidDependenciesOnOtherExercises();
        }
    }

    /** Uses products of cores and memory that overflow an {@code int}, and quotients that a {@code float} rounds up. */
    private void checkLargeRequests(ResourceRequest.PlacementPolicy policy, List<Optional<Integer>> executorCores) {
        int maxMemory = Resources.MAX_MEMORY_MIB;
        List<WorkerOffer> offers = List.of(
                createOffer(0, 64, maxMemory),
                createOffer(1, Resources.MAX_CORES, maxMemory),
                createOffer(2, 300, maxMemory - 1),
                createOffer(3, 129, maxMemory / 2));
        for (Optional<Integer> cores : executorCores) {
            for (int memory : List.of(maxMemory, maxMemory - 1, maxMemory / 2, maxMemory / 3, maxMemory / 200)) {
                for (int requestedCores : List.of(0, 1, 391, 65_536, Integer.MAX_VALUE)) {
                    ResourceRequest request = new ResourceRequest(Integer.MAX_VALUE, cores, memory, policy);
                    assertValidPlacement(new PlacementCall(request, requestedCores, offers));
                }
            }
        }
    }

    private void checkRandomRequests(
            Arbitrary<Optional<Integer>> executorCores, ResourceRequest.PlacementPolicy... policies) {
        Arbitrary<ResourceRequest> requests = Combinators.combine(
                        Arbitraries.of(4, 100), executorCores, Arbitraries.of(GIB, 0, 1, 700), Arbitraries.of(policies))
                .as(ResourceRequest::new);
        Arbitrary<List<WorkerOffer>> offers = Combinators.combine(
                        generateIntegersBetween(0, 20),
                        generateIntegersBetween(0, 12),
                        Arbitraries.of(LARGE_MEMORY_MIB, 0, 1, 700, GIB - 1, GIB, 2099, 3 * GIB),
                        Arbitraries.of(false, false, true))
                .as((number, cores, memory, hostsApplication) ->
                        new WorkerOffer(createWorkerId(number), new Resources(cores, memory), hostsApplication))
                .list()
                .uniqueElements(WorkerOffer::worker)
                .ofMaxSize(6);
        PropertyCheck.checkForAll(
                200,
                Combinators.combine(requests, generateIntegersBetween(0, 40), offers)
                        .as(PlacementCall::new),
                this::assertValidPlacement);
    }

    private void assertValidPlacement(PlacementCall call) {
        ResourceRequest request = call.request();
        List<ExecutorAllocation> allocations =
                placement.placeExecutors(request, call.requestedCores(), List.copyOf(call.offers()));
        int unit = request.executorCores().orElse(1);
        int unplaced = call.requestedCores();
        for (ExecutorAllocation allocation : new LinkedHashSet<>(allocations)) {
            int cores = request.executorCores()
                    .orElse(Math.max(1, allocation.resources().cores()));
            assertThat(allocation.resources())
                    .as("Rule 8: an executor has the requested size, and at least one core")
                    .isEqualTo(new Resources(cores, request.executorMemoryMiB()));
            unplaced -= cores * Collections.frequency(allocations, allocation);
        }
        assertThat(unplaced)
                .as("The allocated cores must not exceed requestedCores: %s", allocations)
                .isNotNegative();
        if (request.executorCores().isEmpty()) {
            assertThat(allocations)
                    .map(ExecutorAllocation::worker)
                    .as("A worker runs at most one variable-size executor per application")
                    .doesNotHaveDuplicates()
                    .noneMatch(worker -> call.offers().stream()
                            .anyMatch(offer ->
                                    offer.hostsApplication() && offer.worker().equals(worker)));
        }
        for (WorkerOffer offer : call.offers()) {
            LongSummaryStatistics cores = summarizeCores(offer, allocations);
            long memory = cores.getCount() * request.executorMemoryMiB();
            assertThat(cores.getSum() <= offer.free().cores()
                            && memory <= offer.free().memoryMiB())
                    .withFailMessage(
                            "Rule 8: %s is overcommitted with %d cores and %d MiB", offer, cores.getSum(), memory)
                    .isTrue();
            Resources allocated = new Resources((int) cores.getSum(), (int) memory);
            if (hasSpareCapacity(request, offer, allocated)) {
                assertThat(unplaced)
                        .as("The requested cores that remain, although %s has capacity: %s", offer, allocations)
                        .isLessThan(unit);
                assertNotSkipped(call, offer, allocations);
            }
        }
    }

    private static boolean hasSpareCapacity(ResourceRequest request, WorkerOffer offer, Resources allocated) {
        return request.executorCores()
                .map(cores -> offer.free().minus(allocated).canFit(new Resources(cores, request.executorMemoryMiB())))
                .orElse(!offer.hostsApplication()
                        && allocated.cores() < offer.free().cores()
                        && request.executorMemoryMiB() <= offer.free().memoryMiB());
    }

    /** Asserts that no other worker has a unit that the policy assigns to {@code spare}, which has capacity for it. */
    private static void assertNotSkipped(PlacementCall call, WorkerOffer spare, List<ExecutorAllocation> allocations) {
        long spareCores = summarizeCores(spare, allocations).getSum();
        for (WorkerOffer other : call.offers()) {
            int coreDifference = spare.free().cores() - other.free().cores();
            boolean isLater =
                    coreDifference > 0 || (coreDifference == 0 && other.worker().compareTo(spare.worker()) > 0);
            long maxCores = switch (call.request().policy()) {
                case PACKED -> isLater ? 0 : Integer.MAX_VALUE;
                case SPREAD ->
                    spareCores + (isLater ? 0 : call.request().executorCores().orElse(1));
            };
            assertThat(summarizeCores(other, allocations).getSum())
                    .as(
                            "The cores on %s under %s, while %s has %d and capacity for more",
                            other.worker(), call.request().policy(), spare.worker(), spareCores)
                    .isLessThanOrEqualTo(maxCores);
        }
    }

    /** Returns the cores allocated to each of {@code offers}. The strategy receives the offers in reverse order. */
    private List<Integer> placeAndCountCores(
            List<WorkerOffer> offers, ResourceRequest resourceRequest, int requestedCores) {
        List<WorkerOffer> reversed = new ArrayList<>(offers);
        Collections.reverse(reversed);
        List<ExecutorAllocation> allocations = placement.placeExecutors(resourceRequest, requestedCores, reversed);
        return offers.stream()
                .map(offer -> (int) summarizeCores(offer, allocations).getSum())
                .toList();
    }

    private static LongSummaryStatistics summarizeCores(WorkerOffer offer, List<ExecutorAllocation> allocations) {
        return allocations.stream()
                .filter(allocation -> allocation.worker().equals(offer.worker()))
                .mapToLong(allocation -> allocation.resources().cores())
                .summaryStatistics();
    }

    private static Arbitrary<Integer> generateIntegersBetween(int minimum, int maximum) {
        return Arbitraries.integers().between(minimum, maximum);
    }

    private static ResourceRequest createFixedSizeRequest(int cores, ResourceRequest.PlacementPolicy policy) {
        return new ResourceRequest(Integer.MAX_VALUE, Optional.of(cores), GIB, policy);
    }

    private static ResourceRequest createVariableSizeRequest(ResourceRequest.PlacementPolicy policy) {
        return new ResourceRequest(Integer.MAX_VALUE, Optional.empty(), GIB, policy);
    }

    private static List<WorkerOffer> createOffers(int... cores) {
        return IntStream.range(0, cores.length)
                .mapToObj(i -> createOffer(i, cores[i], LARGE_MEMORY_MIB))
                .toList();
    }

    private static WorkerOffer createOffer(int number, int cores, int memoryMiB) {
        return new WorkerOffer(createWorkerId(number), new Resources(cores, memoryMiB), false);
    }

    private static WorkerId createWorkerId(int number) {
        return ClusterTestData.createWorkerId("host" + number);
    }
}

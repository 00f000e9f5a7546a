package workbook.actors;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.ExceptionAssertions.captureThrowable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.actors.api.Props;
import workbook.actors.api.testing.TestActorContext;
import workbook.actors.api.testing.TestProbe;
import workbook.actors.api.testing.TestProbe.ReceivedMessage;
import workbook.actors.api.wordcount.WordCountProtocol.AddWords;
import workbook.actors.api.wordcount.WordCountProtocol.GetCounts;
import workbook.actors.api.wordcount.WordCountProtocol.GetPartialCounts;
import workbook.actors.api.wordcount.WordCountProtocol.PartialCounts;
import workbook.actors.api.wordcount.WordCountProtocol.TotalCounts;
import workbook.testkit.CallSequence;
import workbook.testkit.Cycles;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.Reachability;
import workbook.testkit.SeededValues;
import workbook.testkit.SimilarIds;
import workbook.testkit.Step;

@Exercise
@Tag("04")
@Tag("4.1")
class WordCounterTest {
    private final TestActorContext context = new TestActorContext();
    private final TestProbe alice = TestProbe.of("alice");
    private final TestProbe bob = TestProbe.of("bob");
    private WordCounter counterInstance;

    @Nested
    @Step(number = 1, title = "Count words in a helper")
    class PartialCounting {
        @BeforeEach
        void startActor() {
            context.start(Props.of(PartialWordCounter::new));
        }

        @Test
        void repliesWithItsPartialCounts() {
            context.tell(createAddWords("to", "be", "to"));
            context.tell(createAddWords("be", "to"));
            context.tell(new GetPartialCounts(7), alice);

            assertThat(alice.drainMessages())
                    .as("The reply has the id of the request and the count of each word")
                    .containsExactly(new PartialCounts(7, Map.of("to", 3L, "be", 2L)));
        }

        @Test
        void repliesToTheSenderWithSelfAsSender() {
            context.tell(createAddWords("a"), bob);
            context.tell(new GetPartialCounts(1), alice);

            assertThat(alice.takeMessage().sender())
                    .as("Pass self() as the sender of the reply")
                    .isEqualTo(context.self());
            assertThat(bob.drainMessages()).as("AddWords has no reply").isEmpty();
        }

        @Test
        void sendsACopyOfItsCounts() {
            context.tell(createAddWords("a"));
            PartialCounts sent = requestPartialCounts();
            context.tell(createAddWords("a", "b"));

            assertThat(sent.counts())
                    .as("Rule 1: these counts changed after the message was sent. Send a copy of your map")
                    .isEqualTo(Map.of("a", 1L));
            assertThat(requestPartialCounts().counts())
                    .as("GetPartialCounts does not reset the counts")
                    .isEqualTo(Map.of("a", 2L, "b", 1L));
        }

        @Test
        void reportsUnknownMessagesAsUnhandled() {
            context.tell("hello");

            assertThat(context.getUnhandledMessages())
                    .as("Pass an unknown message to unhandled")
                    .containsExactly("hello");
        }

        @Test
        void repliesToEveryRequestWithItsId() {
            for (long requestId : List.of(0L, 0L, -1L, 1L << 40, Long.MAX_VALUE, 3L)) {
                context.tell(new GetPartialCounts(requestId), alice);

                assertThat(alice.drainMessages())
                        .as("Each request gets one reply with the same requestId, even if no word has been counted")
                        .containsExactly(new PartialCounts(requestId, Map.of()));
            }
        }

        @Test
        void countsEachWordExactlyAsGiven() {
            List<String> words = List.of("Aa", "BB", "aa", "Aa ", "Aa,", "two words", "", "é");
            Cycles.checkCycles("request", number -> {
                for (int repetition = 0; repetition < 100; repetition++) {
                    context.tell(
                            new AddWords(words.stream().map(SimilarIds::copyOf).toList()));
                    context.tell(createAddWords());
                }

                assertThat(requestPartialCounts().counts())
                        .as(
                                "Each of these words was added %d times. Only equal strings are the same word",
                                100 * number)
                        .containsOnlyKeys(words)
                        .allSatisfy((word, count) -> assertThat(count).isEqualTo(100L * number));
            });
        }

        @Test
        void isUnaffectedByARecipientThatModifiesTheReply() {
            context.tell(createAddWords("a"));
            Map<String, Long> sent = requestPartialCounts().counts();
            captureThrowable(sent::clear); // An immutable map throws.

            assertThat(requestPartialCounts().counts())
                    .as("Rule 1: the recipient cleared the map of the previous reply, which must not affect this one")
                    .isEqualTo(Map.of("a", 1L));
        }

        @Test
        void sharesNoCountsWithAnotherHelper() {
            TestActorContext otherHelper = new TestActorContext().start(Props.of(PartialWordCounter::new));
            otherHelper.tell(createAddWords("a"));

            assertThat(requestPartialCounts().counts())
                    .as("Only another helper received words. Is a field static?")
                    .isEmpty();
        }

        @Test
        void reportsOnlyOtherMessagesAsUnhandled() {
            List<Object> others = List.of(new GetCounts(), new TotalCounts(Map.of()), new PartialCounts(1, Map.of()));
            context.tell(createAddWords("a"));
            others.forEach(message -> context.tell(message, bob));

            assertThat(requestPartialCounts().counts())
                    .as("An unhandled message does not change the counts")
                    .isEqualTo(Map.of("a", 1L));
            assertThat(context.getUnhandledMessages())
                    .as("A helper handles only AddWords and GetPartialCounts")
                    .isEqualTo(others);
            assertThat(bob.drainMessages())
                    .as("An unhandled message has no reply")
                    .isEmpty();
        }

        @Test
        void sendsEachSenderItsOwnCopyOfEveryCount() {
            List<String> words =
                    IntStream.range(0, 3000).mapToObj(index -> "word-" + index).toList();
            List<TestProbe> senders = List.of(alice, bob, alice);
            for (TestProbe sender : senders) {
                context.tell(new AddWords(words));
                context.tell(new GetPartialCounts(7), sender);
            }

            for (int index = 0; index < senders.size(); index++) {
                Map<String, Long> counts =
                        senders.get(index).expectMessage(PartialCounts.class).counts();
                assertThat(counts.size()).as("Every distinct word is counted").isEqualTo(words.size());
                assertThat(Set.copyOf(counts.values()))
                        .as("Rule 1: reply %d has the counts at the time of its request", index + 1)
                        .containsExactly(index + 1L);
            }
        }

        private PartialCounts requestPartialCounts() {
            context.tell(new GetPartialCounts(0), alice);
            return alice.expectMessage(PartialCounts.class);
        }
    }

    @Nested
    @Step(number = 2, title = "Route the words")
    class WordRouting {
        @Test
        void startsItsHelpersAsChildren() {
            assertThat(startCounter(3))
                    .as("preStart creates helperCount children")
                    .extracting(child -> child.path().name())
                    .containsExactly("helper-0", "helper-1", "helper-2");
        }

        @Test
        void routesWordsRoundRobin() {
            List<TestProbe> helpers = startCounter(3);
            Stream.of("a", "b", "c", "d", "e").forEach(word -> context.tell(createAddWords(word)));

            assertThat(helpers.stream().map(TestProbe::drainMessages))
                    .as("Each AddWords goes to one helper, round-robin")
                    .containsExactly(
                            List.of(createAddWords("a"), createAddWords("d")),
                            List.of(createAddWords("b"), createAddWords("e")),
                            List.of(createAddWords("c")));
        }

        @Test
        void reportsUnknownMessagesAsUnhandled() {
            startCounter(1);
            context.tell("hello");

            assertThat(context.getUnhandledMessages())
                    .as("Pass an unknown message to unhandled")
                    .containsExactly("hello");
        }

        @Test
        void createsItsHelpersFromHelperProps() {
            Props helperProps = Props.of(PartialWordCounter::new);
            List<Object> usedProps = new ArrayList<>();
            context.start(ContextSpy.wrapProps(Props.of(() -> new WordCounter(helperProps, 2)), (method, arguments) -> {
                if (method.equals("actorOf")) {
                    usedProps.add(arguments.getFirst());
                }
            }));

            assertThat(usedProps)
                    .as("Pass the constructor's helperProps to actorOf, once for each helper")
                    .containsExactly(helperProps, helperProps);
        }

        @Test
        void routesRoundRobinForAnyHelperCount() {
            SeededValues.checkSizes("helperCount", 1, 130, helperCount -> {
                TestActorContext counter = new TestActorContext();
                List<TestProbe> helpers = startCounter(counter, helperCount);
                assertThat(helpers).as("preStart creates helperCount children").hasSize(helperCount);
                for (int index = 0; index <= 3 * helperCount; index++) {
                    AddWords add = new AddWords(Collections.nCopies(index % 3, "word"));
                    counter.tell(add);

                    TestProbe helper = helpers.get(index % helperCount);
                    assertThat(helper.path().name())
                            .as("The helpers are numbered from 0")
                            .isEqualTo("helper-" + index % helperCount);
                    assertThat(helper.drainMessages())
                            .as("AddWords number %d goes to %s unchanged, whatever its words", index + 1, helper)
                            .containsExactly(add);
                }
            });
        }
    }

    @Nested
    @Step(number = 3, title = "Aggregate the counts")
    class Aggregation {
        private TestProbe first;
        private TestProbe second;

        @BeforeEach
        void startActors() {
            List<TestProbe> helpers = startCounter(2);
            first = helpers.get(0);
            second = helpers.get(1);
        }

        @Test
        void requestsPartialCountsWithSelfAsSender() {
            context.tell(new GetCounts(), alice);

            assertThat(List.of(first.takeMessage(), second.takeMessage()))
                    .extracting(ReceivedMessage::sender)
                    .as("A helper replies to the sender of GetPartialCounts, so that must be self()")
                    .containsOnly(context.self());
        }

        @Test
        void repliesAfterEveryHelperHasReplied() {
            context.tell(new GetCounts(), alice);
            sendPartialCounts(second, Map.of("a", 1L));
            assertThat(alice.drainMessages())
                    .as("One helper has not replied yet")
                    .isEmpty();
            sendPartialCounts(first, Map.of("b", 2L));

            assertThat(first.drainMessages())
                    .as("Rule 2: while handling PartialCounts, sender() is the helper, not the sender of GetCounts")
                    .isEmpty();
            assertThat(alice.drainMessages())
                    .as("After the last reply, the sender of GetCounts receives one TotalCounts")
                    .containsExactly(new TotalCounts(Map.of("a", 1L, "b", 2L)));
        }

        @Test
        void sumsAWordCountedBySeveralHelpers() {
            context.tell(new GetCounts(), alice);
            sendPartialCounts(first, Map.of("a", 2L));
            sendPartialCounts(second, Map.of("a", 3L));

            assertThat(alice.expectMessage(TotalCounts.class).counts())
                    .as("Two helpers counted the same word, so their counts must be added")
                    .isEqualTo(Map.of("a", 5L));
        }

        @Test
        void separatesConcurrentRequests() {
            context.tell(new GetCounts(), alice);
            context.tell(new GetCounts(), bob);
            sendPartialCounts(first, Map.of("a", 1L));
            sendPartialCounts(first, Map.of("a", 10L));
            assertThat(List.of(alice, bob))
                    .as("The two replies belong to different requests. Give each request its own requestId")
                    .noneMatch(TestProbe::hasMessages);
            sendPartialCounts(second, Map.of("a", 2L));
            sendPartialCounts(second, Map.of("a", 20L));

            assertThat(alice.drainMessages())
                    .as("Rule 2: Alice asked first")
                    .containsExactly(new TotalCounts(Map.of("a", 3L)));
            assertThat(bob.drainMessages())
                    .as("Rule 2: Bob asked second")
                    .containsExactly(new TotalCounts(Map.of("a", 30L)));
        }

        @Test
        void doesNotMutateAnEarlierReply() {
            for (long count = 1; count <= 2; count++) {
                context.tell(new GetCounts(), alice);
                sendPartialCounts(first, Map.of("a", count));
                sendPartialCounts(second, Map.of());
            }

            assertThat(alice.drainMessages())
                    .as("Rule 1: each TotalCounts has its own new map")
                    .containsExactly(new TotalCounts(Map.of("a", 1L)), new TotalCounts(Map.of("a", 2L)));
        }

        @Test
        void neitherBlocksNorLocks() {
            DesignRules.of(PartialWordCounter.class, WordCounter.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidLocks()
                    .forbidThreadCreation();
        }

        @Test
        void sendsTheTotalWithSelfAsSender() {
            context.tell(new GetCounts(), alice);
            sendPartialCounts(first, Map.of());
            sendPartialCounts(second, Map.of());

            assertThat(alice.takeMessage())
                    .as("Send TotalCounts from self(), even if it is empty")
                    .isEqualTo(new ReceivedMessage(new TotalCounts(Map.of()), context.self()));
        }

        @Test
        void sumsEqualLargeCountsFromAnyNumberOfHelpers() {
            long count = (1L << 53) + 1;
            SeededValues.checkSizes("helperCount", 1, 130, helperCount -> {
                TestActorContext counter = new TestActorContext();
                List<TestProbe> helpers = startCounter(counter, helperCount);
                counter.tell(new GetCounts(), alice);
                for (TestProbe helper : helpers) {
                    assertThat(alice.drainMessages())
                            .as("%s has not replied yet", helper)
                            .isEmpty();
                    long requestId =
                            helper.expectMessage(GetPartialCounts.class).requestId();
                    Map<String, Long> counts = Map.of(SimilarIds.copyOf("Aa"), count, "BB", 1L, "aa", 2L);
                    counter.tell(new PartialCounts(requestId, counts), helper);
                }

                assertThat(alice.drainMessages())
                        .as("Every helper sent the same counts. Add all of them, as long values")
                        .containsExactly(new TotalCounts(
                                Map.of("Aa", count * helperCount, "BB", 1L * helperCount, "aa", 2L * helperCount)));
            });
        }

        @Test
        void doesNotModifyTheMapOfAHelper() {
            List<Map<String, Long>> maps = List.of(new HashMap<>(Map.of("a", 1L)), new HashMap<>(Map.of("a", 1L)));
            context.tell(new GetCounts(), alice);
            sendPartialCounts(first, maps.get(0));
            sendPartialCounts(second, maps.get(1));

            assertThat(maps)
                    .as("Rule 1: a PartialCounts changed after it was sent. Sum into a new map")
                    .containsOnly(Map.of("a", 1L));
        }

        @Test
        void releasesEachCompletedRequest() {
            Reachability counter = Reachability.of(counterInstance, context);
            String description = "Remove a request after its last reply, or every GetCounts leaks memory";
            counter.assertNoGrowth(description, number -> {
                context.tell(new GetCounts(), alice);
                sendPartialCounts(first, Map.of("a", 1L));
                sendPartialCounts(second, Map.of("a", (long) number));
                assertThat(alice.drainMessages())
                        .as("Each request gets the sum of its own replies")
                        .containsExactly(new TotalCounts(Map.of("a", number + 1L)));
            });
            counter.assertReleased(description, alice);
        }

        @Test
        void keepsOverlappingRequestsAndRoutingIndependent() {
            record Request(TestProbe replyTo, Map<TestProbe, Long> missingReplies, String word) {}
            CallSequence.checkRandomSequences(60, 40, calls -> {
                TestActorContext counter = new TestActorContext();
                List<TestProbe> helpers = startCounter(counter, 2);
                List<TestProbe> senders = List.of(TestProbe.of("alice"), TestProbe.of("bob"));
                List<Request> pending = new ArrayList<>();
                AtomicInteger addCount = new AtomicInteger();
                AtomicInteger requestCount = new AtomicInteger();
                calls.addCommand(
                        "GetCounts from %s",
                        senders, sender -> {
                            counter.tell(new GetCounts(), sender);
                            Map<TestProbe, Long> ids = new HashMap<>();
                            helpers.forEach(helper -> ids.put(
                                    helper,
                                    helper.expectMessage(GetPartialCounts.class).requestId()));
                            pending.add(new Request(sender, ids, "request-" + requestCount.incrementAndGet()));
                        });
                calls.addCommand("AddWords", () -> {
                    counter.tell(createAddWords("a"));
                    assertThat(helpers.get(addCount.getAndIncrement() % 2).drainMessages())
                            .as("AddWords is routed immediately and round-robin, regardless of any GetCounts")
                            .containsExactly(createAddWords("a"));
                });
                for (TestProbe helper : helpers) {
                    calls.addCommand(
                                    helper + " replies to the pending request at index %s", List.of(0, 1, 2), index -> {
                                        Request request = pending.get(index);
                                        long requestId =
                                                request.missingReplies().remove(helper);
                                        counter.tell(new PartialCounts(requestId, Map.of(request.word(), 1L)), helper);
                                        if (pending.removeIf(
                                                other -> other.missingReplies().isEmpty())) {
                                            assertThat(request.replyTo().drainMessages())
                                                    .as("Rule 2: the last reply completes the request. Is its "
                                                            + "requestId unique among the pending ones?")
                                                    .containsExactly(new TotalCounts(Map.of(request.word(), 2L)));
                                        }
                                    })
                            .onlyIfArgument(index -> index < pending.size()
                                    && pending.get(index).missingReplies().containsKey(helper));
                }
                calls.addInvariant(
                        "The counter sends no other message",
                        _ -> assertThat(Stream.concat(senders.stream(), helpers.stream())
                                        .flatMap(probe -> probe.drainMessages().stream()))
                                .isEmpty());
            });
        }

        @Test
        void keepsManyRequestsPendingInEachOfTwoCounters() {
            TestActorContext other = new TestActorContext();
            TestProbe otherHelper = startCounter(other, 1).getFirst();
            int requestCount = 1100;
            for (int index = 0; index < requestCount; index++) {
                context.tell(new GetCounts(), alice);
                other.tell(new GetCounts(), bob);
                sendPartialCounts(first, Map.of());
                long requestId =
                        otherHelper.expectMessage(GetPartialCounts.class).requestId();
                other.tell(new PartialCounts(requestId, Map.of("b", 1L)), otherHelper);
                assertThat(bob.drainMessages())
                        .as("Another counter has its own requests. Is a field static?")
                        .containsExactly(new TotalCounts(Map.of("b", 1L)));
            }
            assertThat(alice.hasMessages())
                    .as("One helper has replied to no request, so none is complete")
                    .isFalse();

            for (long count = 1; count <= requestCount; count++) {
                sendPartialCounts(second, Map.of("a", count));
                assertThat(alice.drainMessages())
                        .as("Each of %d pending requests is answered after its last reply", requestCount)
                        .containsExactly(new TotalCounts(Map.of("a", count)));
            }
            assertThat(context.getUnhandledMessages())
                    .as("The counter handles GetCounts and PartialCounts")
                    .isEmpty();
        }

        private void sendPartialCounts(TestProbe helper, Map<String, Long> counts) {
            context.tell(
                    new PartialCounts(
                            helper.expectMessage(GetPartialCounts.class).requestId(), counts),
                    helper);
        }
    }

    private List<TestProbe> startCounter(int helperCount) {
        return startCounter(context, helperCount);
    }

    private List<TestProbe> startCounter(TestActorContext counterContext, int helperCount) {
        Props props = Props.of(() -> {
            counterInstance = new WordCounter(Props.of(PartialWordCounter::new), helperCount);
            return counterInstance;
        });
        return counterContext.start(props).getChildren();
    }

    private static AddWords createAddWords(String... words) {
        return new AddWords(List.of(words));
    }
}

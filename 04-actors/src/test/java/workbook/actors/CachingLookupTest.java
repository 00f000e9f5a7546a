package workbook.actors;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Props;
import workbook.actors.api.testing.TestActorContext;
import workbook.actors.api.testing.TestProbe;
import workbook.actors.api.wordcount.LookupProtocol.CacheSize;
import workbook.actors.api.wordcount.LookupProtocol.GetCacheSize;
import workbook.actors.api.wordcount.LookupProtocol.LookupFailed;
import workbook.actors.api.wordcount.LookupProtocol.LookupRequest;
import workbook.actors.api.wordcount.LookupProtocol.LookupSucceeded;
import workbook.testkit.CallSequence;
import workbook.testkit.Cycles;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.Reachability;
import workbook.testkit.SimilarIds;
import workbook.testkit.Step;

@Exercise
@Tag("04")
@Tag("4.9")
class CachingLookupTest {
    private final Map<String, CompletableFuture<Long>> pendingLookups = new HashMap<>();
    private final TestProbe alice = TestProbe.of("alice");
    private final TestProbe bob = TestProbe.of("bob");
    private final TestActorContext context = new TestActorContext();

    /** Simulates an action on the index's thread while the actor is inside {@code fetchCount}. */
    private Runnable concurrentAction = () -> {};

    private CachingLookup actor;
    private int senderCallCount;

    /** The index's future. It and its dependent futures fail the test if the actor would block on them. */
    private static final class IndexFuture<T> extends CompletableFuture<T> {
        @Override
        public T join() {
            assertThat(isDone())
                    .as("Waiting for the index would block the actor and its thread")
                    .isTrue();
            return super.join();
        }

        @Override
        public <U> CompletableFuture<U> newIncompleteFuture() {
            return new IndexFuture<>();
        }
    }

    @BeforeEach
    void startActor() {
        Props props = Props.of(() -> {
            actor = new CachingLookup(word -> {
                concurrentAction.run();
                CompletableFuture<Long> count = new IndexFuture<>();
                pendingLookups.put(word, count);
                return count;
            });
            return actor;
        });
        context.start(ContextSpy.wrapProps(props, (method, _) -> {
            if (method.equals("sender")) {
                senderCallCount++;
            }
        }));
    }

    @Nested
    @Step(number = 1, title = "Reply to the original sender")
    class ReplyRouting {
        @Test
        void repliesToTheOriginalSenderAfterASlowLookup() {
            context.tell(new LookupRequest("actor"), alice);
            concurrentAction = () -> pendingLookups.get("actor").complete(7L);
            context.tell(new LookupRequest("mailbox"), bob);

            assertThat(bob.drainMessages())
                    .as("Rule 23: Alice's lookup completed during Bob's request and went to the wrong sender")
                    .isEmpty();
            assertThat(alice.drainMessages())
                    .as("Alice receives the result of her lookup")
                    .containsExactly(new LookupSucceeded("actor", 7));
        }

        @Test
        void routesOutOfOrderResultsToTheirSenders() {
            context.tell(new LookupRequest("actor"), alice);
            context.tell(new LookupRequest("mailbox"), bob);
            pendingLookups.get("mailbox").complete(2L);
            pendingLookups.get("actor").complete(7L);

            assertThat(List.of(alice.drainMessages(), bob.drainMessages()))
                    .as("Several requests can be pending, each with its own sender")
                    .containsExactly(
                            List.of(new LookupSucceeded("actor", 7)), List.of(new LookupSucceeded("mailbox", 2)));
        }

        @Test
        void repliesWithLookupFailedOnFailure() {
            context.tell(new LookupRequest("actor"), alice);
            pendingLookups.get("actor").completeExceptionally(new IOException("the index is down"));

            assertThat(alice.drainMessages())
                    .as("The sender must receive LookupFailed")
                    .containsExactly(new LookupFailed("actor"));
            assertThat(requestCacheSize()).as("A failure is not cached").isZero();
        }

        @Test
        void repliesOnceToEachRequestForTheSameWord() {
            for (boolean succeeds : List.of(false, true)) {
                List<CompletableFuture<Long>> futures = new ArrayList<>();
                for (TestProbe sender : List.of(alice, bob, alice)) {
                    context.tell(new LookupRequest("actor"), sender);
                    futures.add(pendingLookups.get("actor"));
                }
                futures.forEach(future -> completeLookup(future, succeeds));

                Object reply = succeeds ? new LookupSucceeded("actor", 7) : new LookupFailed("actor");
                assertThat(List.of(alice.drainMessages(), bob.drainMessages()))
                        .as("Alice sent two requests and Bob one, all pending at once. Each request gets one reply")
                        .containsExactly(List.of(reply, reply), List.of(reply));
            }
        }

        @Test
        void looksUpAWordAgainAfterAnyFailure() {
            for (Throwable failure : List.of(
                    new IOException(),
                    new IllegalStateException("closed"),
                    new StackOverflowError(),
                    new CancellationException())) {
                context.tell(new LookupRequest("actor"), alice);
                assertThat(pendingLookups)
                        .as("A failure is not cached, so a retry calls the index")
                        .containsKey("actor");
                pendingLookups.remove("actor").completeExceptionally(failure);

                assertThat(alice.drainMessages())
                        .as("The lookup failed with %s", failure)
                        .containsExactly(new LookupFailed("actor"));
            }
        }

        @Test
        void neverCallsSenderOnTheIndex_sThread() {
            for (boolean succeeds : List.of(false, true)) {
                context.tell(new LookupRequest("actor"), alice);
                context.runWhileBusy(() -> {
                    senderCallCount = 0;
                    completeLookup(pendingLookups.get("actor"), succeeds);
                    assertThat(senderCallCount)
                            .as("Rule 23: the future's callback called sender()")
                            .isZero();
                });
            }
        }
    }

    @Nested
    @Step(number = 2, title = "Confine the state to the actor")
    class StateConfinement {
        @Test
        void updatesTheCacheOnlyInsideTheActor() {
            context.tell(new LookupRequest("actor"), alice);
            context.runWhileBusy(() -> {
                context.tell(new GetCacheSize(), bob);
                pendingLookups.get("actor").complete(7L);
            });

            assertThat(bob.expectMessage(CacheSize.class).wordCount())
                    .as("Rule 23: the cache was modified on the index's thread while the actor was busy")
                    .isZero();
            assertThat(requestCacheSize())
                    .as("The result of the lookup must still be cached")
                    .isOne();
        }

        @Test
        void servesACachedWordWithoutALookup() {
            context.tell(new LookupRequest("actor"), alice);
            pendingLookups.remove("actor").complete(7L);
            context.tell(new LookupRequest("actor"), bob);

            assertThat(bob.drainMessages())
                    .as("A request for a cached word gets the cached count")
                    .containsExactly(new LookupSucceeded("actor", 7));
            assertThat(pendingLookups)
                    .as("A cached word is not looked up in the index")
                    .isEmpty();
        }

        @Test
        void reportsUnknownMessagesAsUnhandled() {
            context.tell("hello");

            assertThat(context.getUnhandledMessages())
                    .as("Pass an unknown message to unhandled")
                    .containsExactly("hello");
        }

        @Test
        void neitherLocksNorBlocks() {
            DesignRules.of(CachingLookup.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidLocks();
        }

        @Test
        void modifiesNoFieldOnTheIndex_sThread() {
            for (boolean succeeds : List.of(false, true)) {
                context.tell(new LookupRequest("actor"), alice);
                context.runWhileBusy(() -> {
                    List<Object> before = listReachableObjects();
                    completeLookup(pendingLookups.get("actor"), succeeds);
                    assertThat(listReachableObjects())
                            .as("Rule 23: the future's callback modified the actor's state. "
                                    + "Send a message to self() instead")
                            .isEqualTo(before);
                });
            }
        }

        @Test
        void cachesEveryCountUnderItsExactWord() {
            Map<String, Long> counts = new TreeMap<>(Map.of("Aa", 0L, "BB", Long.MAX_VALUE, "aa", 1L << 40, "aa ", 1L));
            counts.keySet().forEach(word -> context.tell(new LookupRequest(word), alice));
            assertThat(pendingLookups)
                    .as("Each distinct word is looked up, without waiting for another")
                    .containsOnlyKeys(counts.keySet());
            counts.forEach((word, count) -> pendingLookups.remove(word).complete(count));
            assertThat(alice.drainMessages()).as("Each request gets one reply").hasSize(counts.size());

            Cycles.checkCycles(
                    "request",
                    _ -> counts.forEach((word, count) -> {
                        context.tell(new LookupRequest(SimilarIds.copyOf(word)), bob);
                        assertThat(pendingLookups)
                                .as("Every count is cached, including 0")
                                .isEmpty();
                        assertThat(bob.drainMessages())
                                .as("The reply has the cached count")
                                .containsExactly(new LookupSucceeded(word, count));
                    }));
            assertThat(requestCacheSize())
                    .as("The cache has one entry for each word")
                    .isEqualTo(counts.size());
            assertThat(context.getUnhandledMessages())
                    .as("The actor handles all of its own messages")
                    .isEmpty();
            Reachability.of(actor, context).assertReleased("Do not retain a sender after the reply", alice);
        }

        @Test
        void cachesAWordBeforeItsSenderCanReact() {
            ActorRef reactingSender = new ActorRef() {
                @Override
                public ActorPath path() {
                    return alice.path();
                }

                @Override
                public void tell(Object message, ActorRef sender) {
                    context.tell(new GetCacheSize(), bob);
                }
            };
            context.tell(new LookupRequest("actor"), reactingSender);
            pendingLookups.get("actor").complete(7L);

            assertThat(bob.drainMessages())
                    .as("A request that follows LookupSucceeded must find the word cached, "
                            + "so send the update before the reply")
                    .containsExactly(new CacheSize(1));
        }

        @Test
        void worksWithASynchronousIndex() {
            TestActorContext synchronous = new TestActorContext()
                    .start(Props.of(() -> new CachingLookup(word -> word.equals("actor")
                            ? CompletableFuture.completedFuture(7L)
                            : CompletableFuture.failedFuture(new IOException()))));
            Stream.of(new LookupRequest("actor"), new LookupRequest("other"), new GetCacheSize())
                    .forEach(request -> synchronous.tell(request, alice));

            assertThat(alice.drainMessages())
                    .as("A future may already be complete when fetchCount returns")
                    .containsExactly(new LookupSucceeded("actor", 7), new LookupFailed("other"), new CacheSize(1));
        }

        @Test
        void keepsEverySuccessAmongOverlappingLookups() {
            CallSequence.checkRandomSequences(60, 20, calls -> {
                List<CompletableFuture<Long>> futures = new ArrayList<>();
                TestActorContext lookup = new TestActorContext().start(Props.of(() -> {
                    actor = new CachingLookup(_ -> {
                        futures.add(new IndexFuture<>());
                        return futures.getLast();
                    });
                    return actor;
                }));
                Map<TestProbe, String> unanswered = new LinkedHashMap<>();
                Set<String> succeededWords = new HashSet<>();
                calls.addCommand(
                        "LookupRequest(%s)",
                        List.of("a", "b"), word -> {
                            TestProbe sender = TestProbe.of("sender");
                            int futureCount = futures.size();
                            unanswered.put(sender, word);
                            lookup.tell(new LookupRequest(word), sender);
                            assertThat(sender.hasMessages() && futures.size() == futureCount)
                                    .as("A word is served from the cache exactly if it has had a LookupSucceeded")
                                    .isEqualTo(succeededWords.contains(word));
                        });
                for (boolean succeeds : List.of(false, true)) {
                    calls.addCommand(
                                    "the pending lookup at index %s " + (succeeds ? "succeeds" : "fails"),
                                    List.of(0, 1),
                                    index -> completeLookup(futures.remove((int) index), succeeds))
                            .onlyIfArgument(index -> index < futures.size());
                }
                calls.addInvariant("Each request gets one reply, after which its sender is not retained", _ -> {
                    for (TestProbe sender : List.copyOf(unanswered.keySet())) {
                        if (sender.hasMessages()) {
                            String word = unanswered.remove(sender);
                            List<Object> replies = sender.drainMessages();
                            assertThat(replies)
                                    .singleElement()
                                    .isIn(new LookupSucceeded(word, 7), new LookupFailed(word));
                            if (replies.getFirst() instanceof LookupSucceeded) {
                                succeededWords.add(word);
                            }
                            Reachability.of(actor, lookup).assertReleased("Release the sender", sender);
                        }
                    }
                    assertThat(futures.isEmpty() && !unanswered.isEmpty()).isFalse();
                });
            });
        }

        @Test
        void evictsNoWordAndCountsEachOnce() {
            int wordCount = 1100;
            for (int index = 0; index < wordCount; index++) {
                context.tell(new LookupRequest("word-" + index), alice);
                context.tell(new LookupRequest("word-" + index), alice);
                pendingLookups.remove("word-" + index).complete(7L);
            }

            assertThat(requestCacheSize())
                    .as("Every word that has had a LookupSucceeded stays cached")
                    .isEqualTo(wordCount);
        }

        @Test
        void readsNoMapOnTheIndex_sThread() throws IllegalAccessException {
            List<String> accesses = new ArrayList<>();
            for (Field field : CachingLookup.class.getDeclaredFields()) {
                field.setAccessible(true);
                if (field.getType() == Map.class && !Modifier.isStatic(field.getModifiers())) {
                    Object map = field.get(actor);
                    InvocationHandler handler = (_, method, arguments) -> {
                        accesses.add(field.getName() + "." + method.getName());
                        return method.invoke(map, arguments);
                    };
                    field.set(actor, Proxy.newProxyInstance(null, new Class<?>[] {Map.class}, handler));
                }
            }
            for (boolean succeeds : List.of(false, true)) {
                context.tell(new LookupRequest("actor"), alice);
                context.runWhileBusy(() -> {
                    accesses.clear();
                    completeLookup(pendingLookups.get("actor"), succeeds);
                    assertThat(accesses)
                            .as("Rule 23: the future's callback accessed a field. Even a read is a data race")
                            .isEmpty();
                });
            }
        }

        private List<Object> listReachableObjects() {
            List<Object> reachable = new ArrayList<>();
            Reachability.of(actor, context, alice)
                    .assertNoneMatch("Collects the objects", object -> !reachable.add(object));
            return reachable;
        }
    }

    private int requestCacheSize() {
        context.tell(new GetCacheSize(), bob);
        return bob.expectMessage(CacheSize.class).wordCount();
    }

    private static void completeLookup(CompletableFuture<Long> future, boolean succeeds) {
        if (succeeds) {
            future.complete(7L);
        } else {
            future.completeExceptionally(new IOException("the index is down"));
        }
    }
}

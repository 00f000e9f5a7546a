package workbook.actors;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.ExceptionAssertions.assertDoesNotThrow;
import static workbook.testkit.ExceptionAssertions.assertThrows;
import static workbook.testkit.ExceptionAssertions.captureThrowable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.actors.api.ActorContext;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSelection;
import workbook.actors.api.Props;
import workbook.actors.api.Terminated;
import workbook.actors.api.testing.TestProbe;
import workbook.actors.spi.Children;
import workbook.actors.spi.SelectionResolver;
import workbook.actors.spi.Watchers;
import workbook.testkit.Await;
import workbook.testkit.CallSequence;
import workbook.testkit.DataRaces;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.FailureInjector;
import workbook.testkit.Reachability;
import workbook.testkit.SimilarIds;
import workbook.testkit.Step;

@Exercise
@Tag("04")
@Tag("4.4")
public class HierarchyTest extends ActorTestBase {
    private final Children container = new ChildrenContainer();

    @Nested
    @Step(number = 1, title = "Name the children")
    class Naming {
        @Test
        void derivesTheChildPathFromTheParentPath() {
            ActorRef parent = createActor("parent");
            ActorRef child = createChild(parent, "child");

            assertThat(child.path())
                    .as("Pass name to factory: a child's path is its parent's path and its name")
                    .isEqualTo(ActorPath.ofLocal("test", "user", "parent", "child"));
            assertThat(evaluateInActor(child, ActorContext::parent))
                    .as("A child knows its parent")
                    .isEqualTo(parent);
        }

        @Test
        void requiresUniqueNamesOnlyAmongSiblings() {
            createChild(createActor("same-name"), "same-name");

            assertThat(assertThrows(
                            "Rule 9: a duplicate name must be rejected",
                            IllegalArgumentException.class,
                            () -> createActor("same-name")))
                    .as("Rule 9: the exception's message contains the name")
                    .hasMessageContaining("same-name");
        }

        @Test
        void generatesDistinctNamesThatStartWithADollar() {
            Props props = Props.of(ScriptedActor::new);

            assertThat(Stream.generate(() -> system.actorOf(props).path().name())
                            .limit(40))
                    .as("Generated names are distinct, and are $ followed by letters or digits")
                    .doesNotHaveDuplicates()
                    .allMatch(name -> name.matches("\\$[A-Za-z0-9]+"));
        }

        @Test
        @WorkbookEngineOnly
        void rejectsAnInvalidNameBeforeCreatingTheChild() {
            ActorRef first = container.addNamedChild("Az09_.-", TestProbe::of);
            for (String name : List.of("Az09_.-", "", "$a", "a/b", "a b", "..", "*", "-a", "a#1", "é")) {
                assertNameRejected(name);
            }

            assertThat(eventLog).as("Validate the name before calling factory").isEmpty();
            assertThat(container.getChildren())
                    .as("A rejected name does not change the children")
                    .containsExactly(first);
        }

        @Test
        @WorkbookEngineOnly
        void getChildrenReturnsACopyInCreationOrder() {
            List<ActorRef> created = addChildren("m", "z", "a");
            List<ActorRef> listed = container.getChildren();
            container.removeChild("z");

            assertThat(listed)
                    .as("getChildren returns a copy, in creation order")
                    .isEqualTo(created);
            assertThat(container.findChild("m"))
                    .as("findChild returns the child with that name")
                    .contains(created.get(0));
            assertThat(container.findChild("z"))
                    .as("findChild returns empty for a removed child")
                    .isEmpty();
        }

        @Test
        @WorkbookEngineOnly
        void releasesARemovedNameButNeverRegeneratesIt() {
            String first = container.addAnonymousChild(TestProbe::of).path().name();
            String second = container.addAnonymousChild(TestProbe::of).path().name();
            container.removeChild(first);
            assertThat(container.addAnonymousChild(TestProbe::of).path().name())
                    .as("A generated name is never used twice")
                    .isNotIn(first, second);

            addChildren("a");
            container.removeChild("a");
            assertThat(addChildren("a"))
                    .as("The name of a removed child can be used again")
                    .hasSize(1);
        }

        @Test
        @WorkbookEngineOnly
        void acceptsExactlyTheDocumentedCharacters() {
            for (char character : NameCharacters.CANDIDATES.toCharArray()) {
                for (String name : List.of(character + "", character + "x", "y" + character + "y", "zzz" + character)) {
                    boolean isValid = NameCharacters.isAlphanumeric(character)
                            || (name.charAt(0) != character && "-_.".indexOf(character) >= 0);
                    if (isValid) {
                        assertDoesNotThrow("Rule 9: '" + name + "' is a valid name", () -> addChildren(name));
                        container.removeChild(name);
                    } else {
                        assertNameRejected(name);
                    }
                }
            }
            assertDoesNotThrow("Rule 9 does not limit a name's length", () -> addChildren("a".repeat(20_000)));
            assertThat(eventLog).as("Validate the name before calling factory").isEmpty();
        }

        @Test
        @WorkbookEngineOnly
        void comparesNamesWithEquals() {
            SimilarIds.checkStringPairs(name -> name, (first, second) -> {
                List<ActorRef> children = addChildren(first, second);
                assertNameRejected(SimilarIds.copyOf(first));
                container.removeChild(SimilarIds.copyOf(first));

                assertThat(container.findChild(first))
                        .as("This child was removed")
                        .isEmpty();
                assertThat(container.findChild(SimilarIds.copyOf(second)))
                        .as("Only the other child was removed")
                        .contains(children.getLast());
                container.removeChild(second);
            });
        }

        @Test
        @WorkbookEngineOnly
        void addsNoChildIfTheFactoryThrows() {
            FailureInjector.checkEachCall(injector -> {
                Children children = new ChildrenContainer();
                List<ActorRef> created = new ArrayList<>();
                Function<String, ActorRef> factory = name -> {
                    injector.onCall("factory.apply");
                    created.add(TestProbe.of(name));
                    return created.getLast();
                };
                injector.assertPropagates(
                        "The exception of factory propagates", () -> children.addNamedChild("a", factory));
                if (created.isEmpty()) {
                    assertDoesNotThrow(
                            "The name of a child that was not created is unused",
                            () -> children.addNamedChild("a", factory));
                }
                injector.assertPropagates(
                        "The exception of factory propagates", () -> children.addAnonymousChild(factory));

                assertThat(children.getChildren())
                        .as("Call factory once for each child, and store only its result")
                        .isEqualTo(created);
            });
        }

        @Test
        @WorkbookEngineOnly
        void generatesManyNamesWithoutRetainingRemovedChildren() {
            Set<String> names = new HashSet<>();
            Reachability.of(container).assertNoGrowth("removeChild releases the child and its name", number -> {
                ActorRef child = container.addAnonymousChild(TestProbe::of);
                String name = child.path().name();
                assertThat(name)
                        .as("A generated name is $ followed by letters or digits")
                        .matches("\\$[A-Za-z0-9]+");
                assertThat(names.add(name))
                        .as("The name %s was generated twice", name)
                        .isTrue();
                assertThat(container.findChild(name))
                        .as("Store the child under the name that factory received")
                        .contains(child);
                addChildren("child-" + number);
                container.removeChild(name);
                container.removeChild("child-" + number);
            });
        }

        @Test
        @WorkbookEngineOnly
        void isUnaffectedByChangesToTheReturnedList() {
            List<ActorRef> created = addChildren("a", "b");
            List<ActorRef> listed = container.getChildren();
            captureThrowable(listed::clear); // An immutable list throws.

            assertThat(container.getChildren())
                    .as("getChildren returns a copy, which the caller may modify")
                    .isEqualTo(created);
        }

        private void assertNameRejected(String name) {
            IllegalArgumentException thrown = assertThrows(
                    "Rule 9: the name '" + name + "' must be rejected",
                    IllegalArgumentException.class,
                    () -> container.addNamedChild(name, childName -> {
                        eventLog.add(childName);
                        return TestProbe.of(childName);
                    }));
            assertThat(thrown)
                    .as("Rule 9: the exception's message contains the name")
                    .hasMessageContaining(name);
        }
    }

    @Nested
    @Step(number = 2, title = "Stop the children first")
    class Stopping {
        private final List<ActorRef> stopRequests = new ArrayList<>();

        @Test
        @WorkbookEngineOnly
        void waitsForTheLastChild() {
            List<ActorRef> children = addChildren("a", "b");
            container.stopChildren(stopRequests::add, () -> eventLog.add("parent"));
            assertThat(stopRequests)
                    .as("stopChildren calls stop once for each child")
                    .containsExactlyInAnyOrderElementsOf(children);
            container.removeChild("b");
            assertThat(eventLog)
                    .as("Rule 10: one child has not been removed yet, so the parent must wait")
                    .isEmpty();
            assertThat(container.findChild("a"))
                    .as("A name stays in use until its child is removed")
                    .isPresent();

            container.removeChild("a");
            assertThat(eventLog)
                    .as("Rule 10: removing the last child runs the callback")
                    .containsExactly("parent");
        }

        @Test
        @WorkbookEngineOnly
        void runsTheCallbackImmediatelyWithNoChildren() {
            container.stopChildren(stopRequests::add, () -> eventLog.add("parent"));

            assertThat(eventLog)
                    .as("With no children, removeChild is never called, so stopChildren must run the callback")
                    .containsExactly("parent");
        }

        @Test
        @WorkbookEngineOnly
        void runsOnlyTheLatestCallbackOnce() {
            addChildren("a");
            container.stopChildren(stopRequests::add, () -> eventLog.add("restart"));
            container.stopChildren(stopRequests::add, () -> eventLog.add("stop"));
            container.removeChild("a");
            addChildren("b");
            container.removeChild("b");

            assertThat(eventLog)
                    .as("The callback runs once, and a second stopChildren call replaces it")
                    .containsExactly("stop");
        }

        @Test
        void stopsChildrenBeforeTheirParents() {
            ActorRef top = createActor("top");
            createChild(createChild(top, "middle"), "leaf");
            system.stop(top);
            awaitLogEntry("top postStop");

            assertThat(eventLog).as("Rule 10").endsWith("leaf postStop", "middle postStop", "top postStop");
        }

        @Test
        void terminateStopsEveryActor() {
            createChild(createActor("a"), "b");
            Await.waitUntil("the system terminates", system.terminate()::isDone);

            assertThat(eventLog)
                    .as("Rule 10: terminate stops every actor, children first")
                    .endsWith("b postStop", "a postStop");
        }

        @Test
        @WorkbookEngineOnly
        void allowsTheCallbackToCallTheContainer() {
            for (List<String> names : List.of(List.<String>of(), List.of("a"))) {
                eventLog.clear();
                names.forEach(name -> addChildren(name));
                container.stopChildren(stopRequests::add, () -> {
                    eventLog.add("first");
                    assertThat(eventLog)
                            .as("Clear the stored callback before running it, or it runs again")
                            .hasSize(1);
                    assertThat(container.getChildren())
                            .as("Remove the last child before running the callback")
                            .isEmpty();
                    addChildren("a");
                    container.removeChild("a");
                    addChildren("b");
                    container.stopChildren(stopRequests::add, () -> eventLog.add("second"));
                });
                names.forEach(container::removeChild);
                container.removeChild("b");

                assertThat(eventLog)
                        .as("The first callback called stopChildren. Clear the stored callback "
                                + "before running it, or the second is lost")
                        .containsExactly("first", "second");
            }
        }

        @Test
        @WorkbookEngineOnly
        void doesNotStopAChildThatTheCallbackAdds() {
            container.stopChildren(stopRequests::add, () -> addChildren("a"));

            assertThat(stopRequests)
                    .as("Rule 10: call stop for the children before running the callback, which may add new ones")
                    .isEmpty();
        }

        @Test
        @WorkbookEngineOnly
        void discardsTheCallbackEvenIfItThrows() {
            FailureInjector.checkEachCall(injector -> {
                Children children = new ChildrenContainer();
                Runnable callback = () -> injector.onCall("callback.run");
                children.addNamedChild("a", TestProbe::of);
                children.stopChildren(stopRequests::add, callback);
                injector.assertPropagates("The callback's exception propagates", () -> children.removeChild("a"));

                Reachability.of(children).assertReleased("Discard the callback when it runs", callback);
            });
        }

        @Test
        @WorkbookEngineOnly
        void tracksChildrenAndCallbacksForAnyCallSequence() {
            CallSequence.checkRandomSequences(100, 30, calls -> {
                Children children = new ChildrenContainer();
                List<ActorRef> alive = new ArrayList<>();
                List<Object> pendingCallbacks = new ArrayList<>();
                calls.addCommand(
                                "addNamedChild(%s)",
                                List.of("b", "a"), name -> alive.add(children.addNamedChild(name, TestProbe::of)))
                        .onlyIfArgument(name -> alive.stream()
                                .noneMatch(child -> child.path().name().equals(name)));
                Set<String> generatedNames = new HashSet<>();
                calls.addCommand("addAnonymousChild()", () -> {
                            alive.add(children.addAnonymousChild(TestProbe::of));
                            assertThat(generatedNames.add(alive.getLast().path().name()))
                                    .as("An earlier child had the generated name %s", alive.getLast())
                                    .isTrue();
                        })
                        .onlyIf(() -> alive.size() < 2);
                calls.addCommand(
                                "addNamedChild(the name of the first child)",
                                () -> assertThrows(
                                        "Rule 9: a name stays in use until its child is removed",
                                        IllegalArgumentException.class,
                                        () -> children.addNamedChild(
                                                alive.getFirst().path().name(), TestProbe::of)))
                        .onlyIf(() -> !alive.isEmpty());
                calls.addCommand(
                                "removeChild(the child at index %s)",
                                List.of(0, 1),
                                index -> children.removeChild(
                                        alive.remove((int) index).path().name()))
                        .onlyIfArgument(index -> index < alive.size());
                calls.addCommand("stopChildren(stop, callback)", () -> {
                    Object callbackId = new Object();
                    pendingCallbacks.clear();
                    pendingCallbacks.add(callbackId);
                    stopRequests.clear();
                    children.stopChildren(stopRequests::add, () -> {
                        assertThat(alive)
                                .as("Rule 10: the callback runs only when no child remains")
                                .isEmpty();
                        assertThat(pendingCallbacks.remove(callbackId))
                                .as("Only the latest callback runs, and only once")
                                .isTrue();
                    });
                    assertThat(stopRequests)
                            .as("Every stopChildren call stops every child once")
                            .containsExactlyInAnyOrderElementsOf(alive);
                });
                calls.addInvariant(
                        "getChildren returns the children that were not removed, in creation order",
                        _ -> assertThat(children.getChildren()).isEqualTo(alive));
                calls.addInvariant(
                        "findChild finds exactly the children that were not removed",
                        _ -> assertThat(Stream.concat(Stream.of("a", "b", "*", "$", ""), generatedNames.stream())
                                        .flatMap(name -> children.findChild(name).stream()))
                                .containsExactlyInAnyOrderElementsOf(alive));
                calls.addInvariant(
                        "Rule 10: when no child remains, the callback has run",
                        _ -> assertThat(alive.isEmpty() && !pendingCallbacks.isEmpty())
                                .isFalse());
            });
        }

        @Test
        @WorkbookEngineOnly
        void propagatesAnExceptionFromStopChildren() {
            FailureInjector.checkEachCall(injector -> {
                Children children = new ChildrenContainer();
                Runnable callback = () -> injector.onCall("callback.run");
                injector.assertPropagates(
                        "With no children, the callback's exception propagates from stopChildren",
                        () -> children.stopChildren(stopRequests::add, callback));
                Reachability.of(children).assertReleased("Discard the callback when it runs", callback);

                children.addNamedChild("a", TestProbe::of);
                injector.assertPropagates(
                        "The exception of stop propagates",
                        () -> children.stopChildren(_ -> injector.onCall("stop.accept"), () -> {}));
            });
        }

        @Test
        @WorkbookEngineOnly
        void keepsTheCallbackAfterAFailedFactoryAndInEachContainer() {
            addChildren("a");
            container.stopChildren(stopRequests::add, () -> eventLog.add("parent"));
            new ChildrenContainer().stopChildren(stopRequests::add, () -> {});
            Function<String, ActorRef> failingFactory = _ -> {
                throw new IllegalStateException("from the factory");
            };
            captureThrowable(() -> container.addNamedChild("b", failingFactory));
            captureThrowable(() -> container.addAnonymousChild(failingFactory));
            container.removeChild("a");

            assertThat(eventLog)
                    .as("Rule 10: the only child was removed. Neither a failed factory nor another container counts")
                    .containsExactly("parent");
        }
    }

    @Nested
    @Step(number = 3, title = "Select by path")
    class Selecting {
        private final SelectionResolver resolver = new ActorSelectionResolver();
        private final ActorRef root = new TestProbe(ActorPath.ofLocal("test", "r"));
        private final Map<ActorPath, List<ActorRef>> childrenByPath = new HashMap<>();
        private Runnable onTreeAccess = () -> {};
        private final SelectionResolver.ActorTree tree = new SelectionResolver.ActorTree() {
            @Override
            public Optional<ActorRef> findChild(ActorRef parent, String name) {
                return getChildren(parent).stream()
                        .filter(child -> child.path().name().equals(name))
                        .findAny();
            }

            @Override
            public List<ActorRef> getChildren(ActorRef parent) {
                onTreeAccess.run();
                return List.copyOf(childrenByPath.getOrDefault(parent.path(), List.of()));
            }
        };

        @BeforeEach
        void createTree() {
            Stream.of("b", "a", "c", "b/x", "b/y", "c/x").forEach(this::addActor);
        }

        @Test
        void resolvesAbsoluteAndRelativePaths() {
            ActorRef team = createActor("team");
            ActorRef ann = createChild(team, "ann");
            createChild(team, "bob");
            system.actorSelection("/user/team").tell("direct");
            sendCommand(ann, context -> context.actorSelection("../bob").tell("across"));

            awaitLogEntry("team direct");
            awaitLogEntry("bob across");
            assertThat(eventLog)
                    .as("A selection matches only the actor at its path")
                    .doesNotContain("ann direct", "bob direct", "ann across", "team across");
        }

        @Test
        void resolvesASelectionForEachMessage() {
            ActorSelection selection = system.actorSelection("/user/late");
            selection.tell("too early");
            awaitDeadLetter("too early");
            createActor("late");
            selection.tell("in time");

            awaitLogEntry("late in time");
        }

        @Test
        @WorkbookEngineOnly
        void expandsAWildcardToEveryChildAtItsLevel() {
            assertThat(resolvePaths("*")).as("* matches every child").containsExactly("/r/b", "/r/a", "/r/c");
            assertThat(resolvePaths("*", "x"))
                    .as("After *, continue from every child. A child with no match adds nothing")
                    .containsExactly("/r/b/x", "/r/c/x");
            assertThat(resolvePaths("*", "*"))
                    .as("*/* matches every grandchild, in creation order")
                    .containsExactly("/r/b/x", "/r/b/y", "/r/c/x");
            assertThat(resolvePaths("a", "x")).as("/r/a has no child x").isEmpty();
            assertThat(resolvePaths()).as("With no names, the result is start").containsExactly("/r");
        }

        @Test
        @WorkbookEngineOnly
        void resolvesEveryPatternOfUpToThreeNames() {
            Stream.of("a/b", "a/b/a", "a/b/b", "b/b", "b/a", "b/a/b", "b/a/a", "A", "ab", "ab/a")
                    .forEach(this::addActor);
            List<String> elements = List.of("a", "b", "*", "missing");
            for (String first : elements) {
                assertResolvesMatchingPaths(first);
                for (String second : elements) {
                    assertResolvesMatchingPaths(first, second);
                    elements.forEach(third -> assertResolvesMatchingPaths(first, second, third));
                }
            }
        }

        @Test
        @WorkbookEngineOnly
        void keepsNoStateBetweenOrDuringCalls() {
            List<ActorRef> earlier = resolver.resolve(tree, root, List.of("*"));
            addActor("d");
            onTreeAccess = () -> {
                onTreeAccess = () -> {};
                resolvePaths("b", "*");
            };

            assertThat(resolvePaths("*"))
                    .as("/r/d was added, and another resolve call overlapped this one. Keep no state in fields")
                    .containsExactly("/r/b", "/r/a", "/r/c", "/r/d");
            DataRaces.of(ActorSelectionResolver.class)
                    .calledByAnyThread("resolve")
                    .assertNone("Threads share the resolver, so keep it stateless.");
            assertThat(earlier)
                    .as("The result of an earlier call must not change")
                    .hasSize(3);
        }

        @Test
        @WorkbookEngineOnly
        void comparesEveryOtherNameLiterally() {
            Stream.of("a/$0", "a/x.y", "a/x-y", "a/X.Y", "a/$0/x").forEach(this::addActor);

            assertThat(resolvePaths("a", "*"))
                    .as("* matches every child, including one with a generated name")
                    .containsExactly("/r/a/$0", "/r/a/x.y", "/r/a/x-y", "/r/a/X.Y");
            for (String name : List.of("$0", "x.y", "X.Y")) {
                assertThat(resolvePaths("*", name))
                        .as("%s matches only an equal name", name)
                        .containsExactly("/r/a/" + name);
            }
            for (String name : List.of("x*", "*y", "**", "x")) {
                assertThat(resolvePaths("a", name))
                        .as("/r/a has no child named %s, and only * is a wildcard", name)
                        .isEmpty();
            }
        }

        private void assertResolvesMatchingPaths(String... names) {
            String pattern = "/r/" + String.join("/", names);
            assertThat(resolvePaths(names))
                    .as(
                            "%s selects exactly the actors whose whole path matches, in the order of their parents",
                            pattern)
                    .isEqualTo(streamDescendants(root)
                            .map(actor -> actor.path().toStringWithoutAddress())
                            .filter(Pattern.compile(pattern.replace("*", "[^/]+"))
                                    .asMatchPredicate())
                            .toList());
        }

        private Stream<ActorRef> streamDescendants(ActorRef parent) {
            return tree.getChildren(parent).stream()
                    .flatMap(child -> Stream.concat(Stream.of(child), streamDescendants(child)));
        }

        private void addActor(String relativePath) {
            ActorPath path = root.path().resolve(relativePath);
            childrenByPath
                    .computeIfAbsent(path.resolve(".."), _ -> new ArrayList<>())
                    .add(new TestProbe(path));
        }

        private List<String> resolvePaths(String... names) {
            return resolver
                    .resolve(
                            tree, root, Stream.of(names).map(SimilarIds::copyOf).toList())
                    .stream()
                    .map(found -> found.path().toStringWithoutAddress())
                    .toList();
        }
    }

    @Nested
    @Step(number = 4, title = "Watch for termination")
    class Watching {
        private final List<ActorRef> notified = new ArrayList<>();
        private final Watchers watchers = new DeathWatch(notified::add);
        private final List<ActorRef> probes = IntStream.range(0, 12)
                .<ActorRef>mapToObj(i -> TestProbe.of("w" + i))
                .toList();

        @Test
        @WorkbookEngineOnly
        void notifiesEachWatcherOnceInRegistrationOrder() {
            probes.forEach(watchers::addWatcher);
            watchers.addWatcher(probes.get(0));
            assertThat(notified).as("The actor is still alive").isEmpty();
            watchers.notifyTerminated();

            assertThat(notified)
                    .as("Rule 11: notify the watchers once each, in the order of their first registration")
                    .isEqualTo(probes);
        }

        @Test
        @WorkbookEngineOnly
        void doesNotNotifyARemovedWatcher() {
            watchers.addWatcher(probes.get(0));
            watchers.addWatcher(probes.get(1));
            watchers.removeWatcher(probes.get(0));
            watchers.removeWatcher(probes.get(2));
            watchers.notifyTerminated();

            assertThat(notified).as("A removed watcher is not notified").containsExactly(probes.get(1));
        }

        @Test
        @WorkbookEngineOnly
        void notifiesALateWatcherImmediately() {
            watchers.addWatcher(probes.get(0));
            watchers.notifyTerminated();
            watchers.addWatcher(probes.get(1));

            assertThat(notified)
                    .as("Rule 11: a watcher of an actor that has already terminated must be notified too")
                    .isEqualTo(probes.subList(0, 2));
        }

        @Test
        void sendsTerminatedAfterPostStopAndReleasesTheName() {
            ActorRef parent = createActor("parent");
            ActorRef old = createChild(parent, "a");
            sendCommand(parent, context -> {
                context.watch(old);
                context.watch(old);
                context.stop(old);
            });
            awaitLogEntry("parent " + new Terminated(old));

            assertThat(eventLog)
                    .as("Rule 11: one Terminated follows postStop")
                    .endsWith("a postStop", "parent " + new Terminated(old));
            assertThat(createChild(parent, "a"))
                    .as("A new actor at an old path has a new ref")
                    .isNotEqualTo(old);
        }

        @Test
        void watchSendsTerminatedForAStoppedActor() {
            ActorRef a = createActor("a");
            system.stop(a);
            awaitLogEntry("a postStop");

            assertThat(MessageRecorder.create(system, context -> context.watch(a))
                            .takeNext()
                            .message())
                    .as("Rule 11: watching a stopped actor sends Terminated")
                    .isEqualTo(new Terminated(a));
        }

        @Test
        void unwatchSuppressesAnEnqueuedTerminated() {
            ActorRef a = createActor("a");
            ActorRef watcher = createActor("watcher");
            sendCommand(watcher, context -> context.watch(a));
            CountDownLatch releaseLatch = blockActor(watcher, context -> context.unwatch(a));
            MessageRecorder secondWatcher = MessageRecorder.create(system, context -> context.watch(a));
            system.stop(a);
            secondWatcher.takeNext();
            releaseLatch.countDown();
            awaitIdle(watcher);

            assertThat(eventLog)
                    .as("No Terminated is delivered after unwatch")
                    .doesNotContain("watcher " + new Terminated(a));
        }

        @Test
        @WorkbookEngineOnly
        void makesNoBlockingCalls() {
            DesignRules.of(ChildrenContainer.class, ActorSelectionResolver.class, DeathWatch.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidUnseededRandom();
        }

        @Test
        @WorkbookEngineOnly
        void identifiesWatchersWithEquals() {
            ActorPath path = ActorPath.ofLocal("test", "user", "watcher");
            // The three refs have the same path, and the first two have the same hash code.
            List<ActorRef> refs =
                    List.of(new StubActorRef(path, 1, 31), new StubActorRef(path, 2, 0), new StubActorRef(path, 1, 5));
            refs.forEach(watchers::addWatcher);
            watchers.addWatcher(new StubActorRef(path, 1, 31));
            watchers.removeWatcher(new StubActorRef(path, 1, 5));
            watchers.notifyTerminated();

            assertThat(notified)
                    .as("Rule 11: equal refs are the same watcher. Refs with only the same path or hash code are not")
                    .isEqualTo(refs.subList(0, 2));
        }

        @Test
        @WorkbookEngineOnly
        void notifiesAndReleasesWatchersForAnyCallSequence() {
            CallSequence.checkRandomSequences(100, 20, calls -> {
                List<ActorRef> received = new ArrayList<>();
                Watchers deathWatch = new DeathWatch(watcher -> received.add(watcher));
                List<ActorRef> refs = probes.subList(0, 3);
                calls.addCommand("addWatcher(%s)", refs, deathWatch::addWatcher);
                calls.addCommand("removeWatcher(%s)", refs, deathWatch::removeWatcher);
                calls.addInvariant(
                        "No watcher is notified while the actor is alive",
                        _ -> assertThat(received).isEmpty());
                calls.addFinalCheck(
                        "Rule 11: notifyTerminated notifies the registered watchers in order, and releases them",
                        history -> {
                            deathWatch.notifyTerminated();
                            assertThat(received)
                                    .isEqualTo(IntStream.range(0, history.size())
                                            .filter(index ->
                                                    history.get(index).name().equals("addWatcher")
                                                            && !history.subList(index, history.size())
                                                                    .contains(new CallSequence.Call(
                                                                            "removeWatcher",
                                                                            history.get(index)
                                                                                    .argument(),
                                                                            null)))
                                            .mapToObj(
                                                    index -> history.get(index).argument())
                                            .distinct()
                                            .toList());
                            for (ActorRef watcher : refs) {
                                received.clear();
                                deathWatch.addWatcher(watcher);
                                assertThat(received)
                                        .as("Rule 11: a later addWatcher call notifies its watcher, even a former one")
                                        .containsExactly(watcher);
                            }
                            Reachability.of(deathWatch, received)
                                    .assertNoneMatch("A ref can outlive its actor", refs::contains);
                        });
            });
        }

        @Test
        @WorkbookEngineOnly
        void notifiesEveryRegistrationAfterTheTermination() {
            watchers.notifyTerminated();
            for (ActorRef watcher : List.of(probes.get(0), probes.get(1), probes.get(1))) {
                notified.clear();
                watchers.removeWatcher(probes.get(2));
                watchers.addWatcher(watcher);

                assertThat(notified)
                        .as("Rule 11: after the termination, each addWatcher call notifies only its watcher, once")
                        .containsExactly(watcher);
            }
            Reachability.of(watchers, notified)
                    .assertNoneMatch("Do not store a watcher after the termination", probes::contains);
        }
    }

    private List<ActorRef> addChildren(String... names) {
        return Stream.of(names)
                .map(name -> container.addNamedChild(name, TestProbe::of))
                .toList();
    }
}

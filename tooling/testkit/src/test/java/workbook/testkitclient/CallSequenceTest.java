package workbook.testkitclient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;
import workbook.testkit.CallSequence;

class CallSequenceTest {
    @Test
    void acceptsASetThatKeepsItsInvariant() {
        checkSet(Set::remove);
    }

    @Test
    void printsTheShortestFailingSequence() {
        assertThatThrownBy(() -> checkSet((set, _) -> {
                    boolean wasEmpty = set.isEmpty();
                    set.clear();
                    return !wasEmpty;
                }))
                .hasMessageMatching(
                        "(?s)The shortest failing sequence of calls found \\(seed \\d+\\):\n  1\\. add\\(.\\) returned true\n  2\\. remove\\(.\\) returned true\nRule 1: only an added id is removed\n.*");
    }

    @Test
    void shrinksToTheCallThatThrowsAndRespectsPreconditions() {
        assertThatThrownBy(() -> CallSequence.checkRandomSequences(calls -> {
                    Queue<Integer> queue = new ArrayDeque<>();
                    calls.addCommand("offer(%s)", List.of(1, 2, 3), queue::add);
                    calls.addCommand("take()", () -> {
                                queue.remove();
                                if (queue.size() == 2) {
                                    throw new IllegalStateException("full");
                                }
                            })
                            .onlyIf(() -> !queue.isEmpty());
                }))
                .hasMessageContaining(
                        ":\n  1. offer(1)\n  2. offer(1)\n  3. offer(1)\n  4. take()\nExpected no exception")
                .hasRootCauseMessage("full");
    }

    @Test
    void runsTheFinalCheck() {
        assertThatThrownBy(() -> CallSequence.checkRandomSequences(calls -> {
                    calls.addCommand("open()", () -> {});
                    calls.addFinalCheck("Rule 2", history -> assertThat(history).isEmpty());
                }))
                .hasMessageContaining(":\n  1. open()\nRule 2\n");
    }

    @Test
    void failsIfNoCallIsEverEnabled() {
        assertThatThrownBy(() -> CallSequence.checkRandomSequences(
                        calls -> calls.addCommand("open()", () -> {}).onlyIf(() -> false)))
                .hasMessageContaining("precondition was false");
    }

    private static void checkSet(BiPredicate<Set<String>, String> remove) {
        List<String> ids = List.of("a", "b", "c");
        CallSequence.checkRandomSequences(calls -> {
            Set<String> set = new HashSet<>();
            calls.addQuery("add(%s)", ids, set::add);
            calls.addQuery("remove(%s)", ids, id -> remove.test(set, id));
            calls.addInvariant("Rule 1: only an added id is removed", history -> {
                CallSequence.Call last = history.getLast();
                if (last.name().equals("remove") && Boolean.TRUE.equals(last.result())) {
                    assertThat(history).contains(new CallSequence.Call("add", last.argument(), true));
                }
            });
        });
    }
}

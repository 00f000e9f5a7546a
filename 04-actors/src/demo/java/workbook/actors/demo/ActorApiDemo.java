package workbook.actors.demo;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorSystem;
import workbook.actors.api.Props;
import workbook.actors.api.wordcount.WordCountProtocol.AddWords;
import workbook.actors.api.wordcount.WordCountProtocol.GetCounts;
import workbook.actors.api.wordcount.WordCountProtocol.TotalCounts;
import workbook.actors.internal.wiring.ActorComponentFactory;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.kit.RunFailedException;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceLog;

/** Demonstrates {@code actorOf}, {@code tell} and {@code ask} with the word counter of exercise 4.1. */
final class ActorApiDemo {
    private static final int HELPER_COUNT = 2;
    private static final int WORDS_PER_MESSAGE = 100;
    private static final Duration ASK_TIMEOUT = Duration.ofMillis(100);

    private final ActorSystem system;
    private final TraceLog log;
    private final PrintWriter out;

    ActorApiDemo(ActorSystem system, TraceLog log, PrintWriter out) {
        this.system = system;
        this.log = log;
        this.out = out;
    }

    void run(List<String> words) throws InterruptedException {
        ActorRef counter = createActors();
        out.println();
        demonstrateTellAndAsk(counter, words);
    }

    private ActorRef createActors() throws InterruptedException {
        Props helperProps = ActorComponentFactory.createPartialCounterProps();
        ActorRef partialCounter = system.actorOf(helperProps, "partial-counter");
        ActorRef counter =
                system.actorOf(ActorComponentFactory.createWordCounterProps(helperProps, HELPER_COUNT), "counter");
        // The reply guarantees that the counter has created its children.
        DemoFutures.askAndAwait(system, counter, new GetCounts(), TotalCounts.class);
        out.println("Three ways to create an actor, and one that is rejected:");
        out.println("  with no arguments   " + partialCounter.path());
        out.println("  with arguments      " + counter.path());
        log.getEvents().stream()
                .filter(event -> event.kind() == Trace.Kind.TRANSITION)
                .map(TraceEvent::subject)
                .filter(path -> path.startsWith(counter.path().toStringWithoutAddress() + "/"))
                .sorted()
                .forEach(path ->
                        out.println("  as a child          " + counter.path().resolve(path)));
        out.println("  with new            " + tryDirectInstantiation());
        return counter;
    }

    private static String tryDirectInstantiation() {
        try {
            Actor unmanaged = new Actor() {
                @Override
                public void receive(Object message) {}
            };
            throw new RunFailedException("new created " + unmanaged + " outside any actor system");
        } catch (IllegalStateException rejected) {
            return rejected.getClass().getSimpleName();
        }
    }

    private void demonstrateTellAndAsk(ActorRef counter, List<String> words) throws InterruptedException {
        for (int from = 0; from < words.size(); from += WORDS_PER_MESSAGE) {
            counter.tell(new AddWords(words.subList(from, Math.min(words.size(), from + WORDS_PER_MESSAGE))));
        }
        out.println("tell returns nothing: the input's first " + words.size() + " words are enqueued.");
        Map<String, Long> counts = DemoFutures.askAndAwait(system, counter, new GetCounts(), TotalCounts.class)
                .counts();
        if (!counts.equals(words.stream().collect(Collectors.groupingBy(word -> word, Collectors.counting())))) {
            throw new RunFailedException("the word counter's result differs from a sequential count of the same words");
        }
        out.println("ask returns a future, which held " + ReferenceWordCount.formatSummary(counts) + ". A second ask:");

        long before = log.getEventCount();
        DemoFutures.askAndAwait(system, counter, new GetCounts(), TotalCounts.class);
        log.getEventsSince(before).stream()
                .filter(event -> event.kind() == Trace.Kind.SEND)
                .forEach(event -> out.println("  " + event.subject() + " " + event.text()));

        CompletableFuture<String> ignored = system.ask(counter, "hello?", ASK_TIMEOUT)
                .handle((reply, failure) -> failure == null ? "a reply" : failure.getMessage());
        out.println("An ask that the actor does not handle:");
        out.println("  " + DemoFutures.awaitResult(ignored, "an ask to time out"));
    }
}

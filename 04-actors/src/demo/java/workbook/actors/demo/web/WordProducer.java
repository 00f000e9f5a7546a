package workbook.actors.demo.web;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import workbook.actors.api.Actor;
import workbook.actors.api.Recipient;
import workbook.actors.api.wordcount.WordCountProtocol;
import workbook.kit.trace.Trace;

/** Periodically sends words to the counter, and requests the counts every {@code TICKS_PER_REPORT} ticks. */
final class WordProducer extends Actor {
    /** Requests {@code BURST_SIZE} messages at once. */
    record SendBurst() {}

    private record Tick() {}

    private static final Duration INTERVAL = Duration.ofMillis(1_500);
    private static final int WORDS_PER_MESSAGE = 10;
    private static final int TICKS_PER_REPORT = 4;
    private static final int BURST_SIZE = 12;

    private final List<String> words;
    private final Recipient counter = context().actorSelection("../counter");
    private long sentWordCount;
    private long sentBeforeReport;
    private int tickCount;

    WordProducer(List<String> words) {
        this.words = words;
    }

    @Override
    public void preStart() {
        timers().startTimerWithFixedDelay(Tick.class, new Tick(), INTERVAL);
    }

    @Override
    public void receive(Object message) {
        switch (message) {
            case Tick _ -> handleTick();
            case SendBurst _ -> IntStream.range(0, BURST_SIZE).forEach(_ -> sendWords());
            case WordCountProtocol.TotalCounts total -> traceCounts(total);
            default -> unhandled(message);
        }
    }

    private void handleTick() {
        if (++tickCount % TICKS_PER_REPORT == 0) {
            sentBeforeReport = sentWordCount;
            counter.tell(new WordCountProtocol.GetCounts(), self());
        } else {
            sendWords();
        }
    }

    private void traceCounts(WordCountProtocol.TotalCounts total) {
        long counted =
                total.counts().values().stream().mapToLong(Long::longValue).sum();
        String[] details = {"sent", String.valueOf(sentBeforeReport), "counted", String.valueOf(counted)};
        String text = "sent " + sentBeforeReport + " words, and " + counted + " were counted";
        context().getTrace().recordEvent(Trace.Kind.NOTE, self().path().toStringWithoutAddress(), text, details);
    }

    /** Sends the next {@code WORDS_PER_MESSAGE} words, wrapping around at the end of {@code words}. */
    private void sendWords() {
        List<String> next = new ArrayList<>();
        while (!words.isEmpty() && next.size() < WORDS_PER_MESSAGE) {
            next.add(words.get((int) (sentWordCount++ % words.size())));
        }
        counter.tell(new WordCountProtocol.AddWords(next), self());
    }
}

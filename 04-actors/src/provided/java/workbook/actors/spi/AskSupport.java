package workbook.actors.spi;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import workbook.actors.api.ActorRefFactory;
import workbook.actors.api.Recipient;

/** The implementation of {@link ActorRefFactory#ask}. Thread-safe. */
@FunctionalInterface
public interface AskSupport {
    CompletableFuture<Object> ask(Recipient target, Object message, Duration timeout);
}

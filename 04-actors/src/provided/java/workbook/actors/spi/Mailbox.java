package workbook.actors.spi;

/** Passes messages to one handler, one at a time, on the threads of a shared executor. */
public interface Mailbox<T> {
    /** Adds {@code message} without blocking or calling the handler. Thread-safe, and the handler may call it. */
    void enqueue(T message);

    /** The consumer of a mailbox's messages. */
    @FunctionalInterface
    interface MessageHandler<T> {
        void handle(T message);
    }
}

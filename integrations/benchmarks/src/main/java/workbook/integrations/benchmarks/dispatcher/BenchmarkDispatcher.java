package workbook.integrations.benchmarks.dispatcher;

import java.util.function.IntConsumer;

/** A dispatcher with one registered handler. Each post allocates a new event, as production code does. */
interface BenchmarkDispatcher extends AutoCloseable {
    enum NumberEventType {
        NUMBER
    }

    /** Starts the dispatcher thread, which passes the number of each event to {@code handler}. */
    void start(IntConsumer handler);

    /** Posts an event that carries {@code number}. Thread-safe. */
    void postEvent(int number);

    @Override
    void close();
}

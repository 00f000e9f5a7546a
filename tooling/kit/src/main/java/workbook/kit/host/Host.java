package workbook.kit.host;

import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;
import workbook.kit.net.Network;
import workbook.kit.storage.Storage;
import workbook.kit.time.Clock;
import workbook.kit.time.Scheduler;
import workbook.kit.trace.Trace;

/** A node's runtime environment. Code that uses only this runs unchanged on real threads and in the simulator. */
public interface Host {
    /** Returns the node's name in traces. */
    String name();

    Clock clock();

    Scheduler scheduler();

    /** Returns the shared pool for short, non-blocking tasks, such as mailbox runs. */
    Executor executor();

    /** Returns the executor for blocking or long-running tasks, which may run concurrently and finish in any order. */
    Executor io();

    /** Returns the random stream for {@code purpose}. Streams with different purposes are independent. */
    RandomGenerator random(String purpose);

    Network network();

    /** Returns the join token of {@link #network}, for an actor engine that opens its own sockets. */
    default Optional<String> token() {
        return Optional.empty();
    }

    Storage storage();

    Trace trace();
}

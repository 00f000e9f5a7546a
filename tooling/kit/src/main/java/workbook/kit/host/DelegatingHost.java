package workbook.kit.host;

import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;
import workbook.kit.net.Network;
import workbook.kit.storage.Storage;
import workbook.kit.time.Clock;
import workbook.kit.time.Scheduler;
import workbook.kit.trace.Trace;

/** A {@link Host} that replaces the executors and network of {@code delegate}, such as with slower ones for a demo. */
public record DelegatingHost(Host delegate, Executor executor, Executor io, Network network) implements Host {
    @Override
    public String name() {
        return delegate.name();
    }

    @Override
    public Clock clock() {
        return delegate.clock();
    }

    @Override
    public Scheduler scheduler() {
        return delegate.scheduler();
    }

    @Override
    public RandomGenerator random(String purpose) {
        return delegate.random(purpose);
    }

    @Override
    public Optional<String> token() {
        return delegate.token();
    }

    @Override
    public Storage storage() {
        return delegate.storage();
    }

    @Override
    public Trace trace() {
        return delegate.trace();
    }
}

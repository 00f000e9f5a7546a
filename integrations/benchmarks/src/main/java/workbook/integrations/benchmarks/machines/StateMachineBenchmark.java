package workbook.integrations.benchmarks.machines;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import workbook.machines.api.event.AttemptEventType;
import workbook.machines.api.event.JobEventType;
import workbook.machines.api.event.TaskEventType;
import workbook.machines.internal.wiring.MachineComponentFactory;

/** Replays the events of a job with 1,000 map tasks and 100 reduce tasks. */
@State(Scope.Benchmark)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 2, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH injects the parameter
public class StateMachineBenchmark {
    /** The number of permutations, large enough to defeat branch prediction. */
    private static final int SHUFFLE_COUNT = 8;

    @Param({"workbook", "hadoop"})
    String implementation;

    private final List<TransitionReplay<?, ?, ?>> regular = new ArrayList<>();
    private final List<TransitionReplay<?, ?, ?>> shuffled = new ArrayList<>();
    private final List<TransitionReplay<?, ?, ?>> varied = new ArrayList<>();

    /** The auxiliary counter that JMH reports as a rate. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.OPERATIONS)
    public static class EventCounters {
        public long events;
    }

    @Setup
    public void prepareReplays() throws IOException, ReflectiveOperationException {
        String recording = recordInIsolatedLoader();
        parseSequences(recording).forEach(sequence -> regular.add(createReplay(sequence, 1)));
        Random random = new Random(1);
        for (int i = 0; i < SHUFFLE_COUNT; i++) {
            for (TransitionSequence<?, ?> sequence : parseSequences(recording)) {
                sequence.shuffleEvents(random);
                shuffled.add(createReplay(sequence, 1));
                varied.add(createReplay(sequence, 4));
            }
        }
    }

    /** Replays the events in recorded order, which has long sequences of one event type. */
    @Benchmark
    public void measureRegularOrder(EventCounters counters) {
        regular.forEach(replay -> counters.events += replay.replayEvents());
    }

    @Benchmark
    public void measureRandomOrder(EventCounters counters) {
        shuffled.forEach(replay -> counters.events += replay.replayEvents());
    }

    /** Replays the events in random order, with several hook classes, so each hook call is megamorphic. */
    @Benchmark
    public void measureVariedHooks(EventCounters counters) {
        varied.forEach(replay -> counters.events += replay.replayEvents());
    }

    /**
     * Runs the job in a separate class loader. Otherwise the job's hooks would pollute the JIT compiler's type profile
     * for the workbook's state machine, but not for Hadoop's.
     */
    private static String recordInIsolatedLoader() throws IOException, ReflectiveOperationException {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            path.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader isolatedLoader =
                new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Object job = isolatedLoader
                    .loadClass(JobRecorder.class.getName())
                    .getConstructor()
                    .newInstance();
            return String.valueOf(((Supplier<?>) job).get());
        }
    }

    private static List<TransitionSequence<?, ?>> parseSequences(String recording) {
        return List.of(
                new TransitionSequence<>(MachineComponentFactory.getJobTable(), JobEventType.class, recording),
                new TransitionSequence<>(MachineComponentFactory.getTaskTable(), TaskEventType.class, recording),
                new TransitionSequence<>(MachineComponentFactory.getAttemptTable(), AttemptEventType.class, recording));
    }

    private <S extends Enum<S>, T extends Enum<T>> TransitionReplay<S, T, ?> createReplay(
            TransitionSequence<S, T> sequence, int hookClassCount) {
        return implementation.equals("workbook")
                ? new WorkbookReplay<>(sequence, hookClassCount)
                : new HadoopReplay<>(sequence, hookClassCount);
    }
}

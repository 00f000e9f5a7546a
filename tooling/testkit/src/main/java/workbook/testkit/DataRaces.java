package workbook.testkit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import workbook.testkit.FieldAccesses.Access;

/**
 * Finds a field that two threads share with no happens-before edge, by analyzing the bytecode of a class. Not
 * thread-safe.
 *
 * <p>An access is reported only if a thread can reach it before any operation that could synchronize: a lock, a
 * volatile access or a call of unknown code. Nothing can order it with a conflicting access by a concurrent thread. The
 * analysis assumes that the class accesses only the fields of {@code this}, and not those of another instance.
 */
public final class DataRaces {
    /** A method at which a thread enters the class, and every access that the thread can then make. */
    private record EntryPoint(MethodCode method, UnorderedPaths paths, List<Access> accesses, boolean startsThread) {
        List<Access> getUnconditionalAccesses() {
            return accesses.stream().filter(paths::reachesUnconditionally).toList();
        }
    }

    private record Race(Access unsynchronized, Access conflicting) {}

    private final Class<?> type;
    private final ClassCode code;
    private final FieldAccesses fieldAccesses;
    private final List<EntryPoint> concurrentMethods = new ArrayList<>();
    private final List<EntryPoint> callbacks = new ArrayList<>();
    private final List<EntryPoint> ownerMethods = new ArrayList<>();
    private final List<EntryPoint> tasks;

    private DataRaces(Class<?> type) {
        this.type = type;
        this.code = new ClassCode(type);
        this.fieldAccesses = new FieldAccesses(type, code);
        this.tasks =
                code.findThreadBodies().stream().map(this::analyzeEntryPoint).toList();
        callbacks.addAll(tasks);
    }

    /** Analyzes {@code type}, including the code that it passes to a thread or an executor. */
    public static DataRaces of(Class<?> type) {
        return new DataRaces(type);
    }

    /** Declares methods that any thread may call at any time. Omit one that is called once, such as {@code start}. */
    public DataRaces calledByAnyThread(String... methodNames) {
        concurrentMethods.addAll(analyzeMethods(methodNames));
        return this;
    }

    /** Declares methods whose calls never overlap each other, but may overlap those of {@link #calledByAnyThread}. */
    public DataRaces calledByOneThread(String... methodNames) {
        callbacks.addAll(analyzeMethods(methodNames));
        return this;
    }

    /**
     * Declares methods that the object's only calling thread calls once each, while a task that another method has
     * passed to an executor may be running. Omit the method that submits the first task.
     */
    public DataRaces calledDuringTasks(String... methodNames) {
        ownerMethods.addAll(analyzeMethods(methodNames));
        return this;
    }

    /** Fails with {@code invariant}, the field and both source lines if the class has a data race. */
    public void assertNone(String invariant) {
        if (concurrentMethods.isEmpty() && ownerMethods.isEmpty()) {
            throw new IllegalStateException("Call calledByAnyThread or calledDuringTasks before assertNone");
        }
        List<Race> races = new ArrayList<>();
        for (EntryPoint method : concurrentMethods) {
            for (EntryPoint callback : callbacks) {
                races.addAll(findRaces(method, callback.accesses()));
                // A callback does not start at an arbitrary time: a handoff or a condition may order it with method.
                if (!method.startsThread()) {
                    races.addAll(findRaces(callback, method.getUnconditionalAccesses()));
                }
            }
            concurrentMethods.forEach(other -> races.addAll(findRaces(method, other.accesses())));
        }
        ownerMethods.forEach(method -> races.addAll(findRacesWithEarlierTasks(method)));
        // Two different lines explain a race better than one line that races with itself.
        races.stream()
                .min(Comparator.comparing(
                        race -> formatLocation(race.unsynchronized()).equals(formatLocation(race.conflicting()))))
                .ifPresent(race -> {
                    throw new AssertionError(invariant + "\n" + formatRace(race));
                });
    }

    /** Skips the code that {@code method} or another task can submit, because the submission orders that code. */
    private List<Race> findRacesWithEarlierTasks(EntryPoint method) {
        List<Race> races = new ArrayList<>();
        for (EntryPoint task : tasks) {
            boolean isSubmittedLater = Stream.concat(Stream.of(method), tasks.stream())
                    .map(EntryPoint::method)
                    .anyMatch(other -> code.findReachableMethods(other).indexOf(task.method()) > 0);
            if (!isSubmittedLater) {
                List<Access> taskAccesses = new ArrayList<>(task.accesses());
                taskAccesses.removeAll(method.accesses());
                races.addAll(findRaces(method, taskAccesses));
                races.addAll(findRaces(task, method.getUnconditionalAccesses()));
            }
        }
        return races;
    }

    private static List<Race> findRaces(EntryPoint entryPoint, List<Access> concurrentAccesses) {
        return entryPoint.accesses().stream()
                .filter(entryPoint.paths()::reachesUnsynchronized)
                // A later synchronization can publish an assignment.
                .filter(access -> !access.isAssignment() || !entryPoint.paths().maySynchronize())
                .flatMap(access -> concurrentAccesses.stream()
                        .filter(access::conflictsWith)
                        .map(other -> new Race(access, other)))
                .toList();
    }

    private List<EntryPoint> analyzeMethods(String... methodNames) {
        return Stream.of(methodNames)
                .flatMap(name -> code.getOverloads(name).stream())
                .map(this::analyzeEntryPoint)
                .toList();
    }

    private EntryPoint analyzeEntryPoint(MethodCode entryPoint) {
        List<MethodCode> methods = code.findReachableMethods(entryPoint);
        return new EntryPoint(
                entryPoint,
                new UnorderedPaths(code, type.getClassLoader(), entryPoint),
                methods.stream()
                        .flatMap(method -> fieldAccesses.findAccesses(method).stream())
                        .toList(),
                methods.stream()
                        .flatMap(method -> method.getInstructions().stream())
                        .anyMatch(ClassCode::isThreadHandoff));
    }

    private String formatRace(Race race) {
        Access access = race.unsynchronized();
        return """
                Data race on %s %s.%s: no happens-before edge orders these accesses by two threads.
                  %s, without synchronization
                  %s
                Expected one lock around every access, or %s.""".formatted(
                        access.isCollection() ? "the collection in" : "the field",
                        type.getSimpleName(),
                        access.field(),
                        formatAccess(access),
                        formatAccess(race.conflicting()),
                        access.isCollection() ? "a concurrent collection" : "a volatile or atomic field");
    }

    private String formatAccess(Access access) {
        String methodName = access.method().getName().replaceAll("lambda\\$(\\w+)\\$\\d+", "a lambda in $1");
        return formatLocation(access) + "  " + methodName + (access.isWrite() ? " writes " : " reads ")
                + access.field();
    }

    private String formatLocation(Access access) {
        return type.getNestHost().getSimpleName() + ".java:" + access.method().getLineNumber(access.index());
    }
}

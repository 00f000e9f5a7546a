package workbook.testkit;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** Makes each call to a collaborator fail in turn, with each kind of throwable. Thread-safe. */
public final class FailureInjector {
    /** An {@code Error} that {@code catch (Exception e)} misses, and that is not fatal to the JVM. */
    public static final class InjectedError extends Error {
        private static final long serialVersionUID = 1L;

        InjectedError(String message) {
            super(message);
        }
    }

    private record Call(String name, List<Class<?>> declaredTypes) {}

    /** The call to fail is identified per name, so that calls to other methods may be reordered between runs. */
    private record Injection(String callName, long occurrence, Throwable failure) {}

    private final @Nullable Injection injection;
    private final List<Call> calls = new ArrayList<>();
    private boolean injected;

    private FailureInjector(@Nullable Injection injection) {
        this.injection = injection;
    }

    /**
     * Runs {@code scenario} once with no failure, to record its calls. Then runs it for each of those calls with each
     * declared exception, an unchecked exception, an {@code Error}, and an exception whose message is null.
     */
    public static void checkEachCall(ThrowingConsumer<FailureInjector> scenario) {
        FailureInjector recorder = new FailureInjector(null);
        FailureContext.runCase(() -> "With no injected failure:", () -> scenario.accept(recorder));
        List<Call> calls = recorder.getCalls();
        if (calls.isEmpty()) {
            throw new AssertionError("Expected your code to call its collaborators, but it made no call.");
        }
        for (int index = 0; index < calls.size(); index++) {
            Call call = calls.get(index);
            long occurrence = countCalls(calls.subList(0, index + 1), call.name());
            for (Throwable failure : createFailures(call)) {
                FailureInjector injector = new FailureInjector(new Injection(call.name(), occurrence, failure));
                FailureContext.runCase(
                        () -> "When call " + occurrence + " to " + call.name() + " throws "
                                + ExceptionAssertions.formatThrowable(failure) + ":",
                        () -> scenario.accept(injector));
            }
        }
    }

    /**
     * Returns a proxy for {@code delegate} in which {@code methodNames} can fail, or all methods if none is named. A
     * failing call does not reach {@code delegate}.
     */
    @SuppressWarnings("ReferenceEquality") // A proxy is equal only to itself.
    public <T> T wrap(Class<T> interfaceType, T delegate, String... methodNames) {
        Set<String> names = Set.of(methodNames);
        for (String name : names) {
            if (Arrays.stream(interfaceType.getMethods()).noneMatch(method -> name.equals(method.getName()))) {
                throw new IllegalArgumentException(interfaceType.getName() + " has no method " + name);
            }
        }
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getDeclaringClass() == Object.class) {
                if (method.getName().equals("equals")) {
                    return proxy == arguments[0];
                }
            } else if (names.isEmpty() || names.contains(method.getName())) {
                onCall(interfaceType.getSimpleName() + "." + method.getName(), method.getExceptionTypes());
            }
            try {
                method.trySetAccessible();
                return method.invoke(delegate, arguments);
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            }
        };
        return interfaceType.cast(
                Proxy.newProxyInstance(interfaceType.getClassLoader(), new Class<?>[] {interfaceType}, handler));
    }

    /** Records a call to a hand-written fake, and throws if it is the call that fails in this run. */
    public synchronized void onCall(String callName, Class<?>... declaredTypes) {
        calls.add(new Call(callName, List.of(declaredTypes)));
        if (injection != null
                && injection.callName().equals(callName)
                && countCalls(calls, callName) == injection.occurrence()) {
            injected = true;
            FailureContext.throwUnchecked(injection.failure().fillInStackTrace());
        }
    }

    /** Returns the throwable that has been injected in this run so far. */
    public synchronized Optional<Throwable> findInjectedFailure() {
        return Optional.ofNullable(injection).filter(_ -> injected).map(Injection::failure);
    }

    /** Returns whether a call such as {@code "Committer.commitJob"} has failed in this run. */
    public synchronized boolean hasFailed(String callName) {
        return injected && injection != null && injection.callName().equals(callName);
    }

    /** Asserts that {@code call} rethrows a failure that is injected while it runs, and otherwise returns normally. */
    public void assertPropagates(String description, Executable call) {
        boolean injectedEarlier = findInjectedFailure().isPresent();
        Throwable thrown = ExceptionAssertions.captureThrowable(call);
        ExceptionAssertions.assertSameThrown(
                description, injectedEarlier ? null : findInjectedFailure().orElse(null), thrown);
    }

    private synchronized List<Call> getCalls() {
        return List.copyOf(calls);
    }

    private static long countCalls(List<Call> calls, String name) {
        return calls.stream().filter(call -> call.name().equals(name)).count();
    }

    private static List<Throwable> createFailures(Call call) {
        String message = "injected by the test";
        List<Throwable> failures = new ArrayList<>();
        for (Class<?> type : call.declaredTypes()) {
            try {
                failures.add(type.asSubclass(Throwable.class)
                        .getConstructor(String.class)
                        .newInstance(message));
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException(type.getName() + " needs a public constructor(String)", e);
            }
        }
        failures.addAll(List.of(new RuntimeException(message), new InjectedError(message), new RuntimeException()));
        return failures;
    }
}

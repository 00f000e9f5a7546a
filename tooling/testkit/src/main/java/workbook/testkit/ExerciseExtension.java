package workbook.testkit;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestWatcher;
import org.junit.jupiter.api.function.Executable;

/** Runs each method of an {@link Exercise} test in a {@link RunningTest}, and reports the first failure once. */
public final class ExerciseExtension implements InvocationInterceptor, AfterEachCallback, TestWatcher {
    private boolean reported;

    /** Returns the first of {@code tags} that is an exercise id. */
    public static Optional<String> findExerciseId(Stream<String> tags) {
        return tags.filter(tag -> tag.matches("\\d+\\.\\d+")).findFirst();
    }

    @Override
    public <T> T interceptTestClassConstructor(
            Invocation<T> call, ReflectiveInvocationContext<Constructor<T>> constructor, ExtensionContext context)
            throws InterruptedException {
        AtomicReference<T> instance = new AtomicReference<>();
        try {
            runInvocation(() -> instance.set(call.proceed()), context);
        } catch (ExerciseFailedError failure) {
            // JUnit calls no further callback if the test constructor throws.
            RunningTest.getCurrent().ifPresent(RunningTest::close);
            throw failure;
        }
        return Objects.requireNonNull(instance.get());
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws InterruptedException {
        runInvocation(call::proceed, context);
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws InterruptedException {
        runInvocation(call::proceed, context);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws InterruptedException {
        runInvocation(call::proceed, context);
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws InterruptedException {
        runInvocation(call::proceed, context);
    }

    @Override
    public void afterEach(ExtensionContext context) throws InterruptedException {
        RunningTest test = getOrStartTest();
        try {
            test.checkNoThreadLeaks();
            throwFirstFailure(test, context);
        } finally {
            test.close();
        }
    }

    /** JUnit instantiates a test before it evaluates whether to skip it, and then does not call {@code afterEach}. */
    @Override
    public void testDisabled(ExtensionContext context, Optional<String> reason) {
        RunningTest.getCurrent().ifPresent(RunningTest::close);
    }

    private void runInvocation(Executable invocation, ExtensionContext context) throws InterruptedException {
        RunningTest test = getOrStartTest();
        test.runMethod(invocation);
        throwFirstFailure(test, context);
    }

    private RunningTest getOrStartTest() {
        return RunningTest.getCurrent().orElseGet(() -> {
            reported = false;
            return RunningTest.start();
        });
    }

    private void throwFirstFailure(RunningTest test, ExtensionContext context) {
        Optional<Throwable> firstFailure = test.getFirstFailure();
        if (firstFailure.isPresent() && !reported) {
            reported = true;
            String exercise = findExerciseId(context.getTags().stream())
                    .orElseThrow(() -> new IllegalStateException("An @Exercise needs a @Tag with its id, such as 1.1"));
            throw ExerciseFailedError.of(exercise, firstFailure.get());
        }
    }
}

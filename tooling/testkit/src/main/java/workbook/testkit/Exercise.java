package workbook.testkit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.DisplayNameGeneration;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks the test class of an exercise. The class also needs two tags: its module ({@code 01}) and its id ({@code 1.1}).
 * Its tests are in {@link Step} classes and run in source order.
 *
 * <p>Every failure is an {@link ExerciseFailedError}. A test fails immediately on a {@code Todo} or an uncaught
 * exception on any thread, when it hangs, and when it leaks a thread after its {@code @AfterEach} methods.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@ExtendWith({ExerciseExtension.class, FailFastExtension.class})
@DisplayNameGeneration(SentenceDisplayNameGenerator.class)
public @interface Exercise {}

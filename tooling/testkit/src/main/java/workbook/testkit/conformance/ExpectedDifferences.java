package workbook.testkit.conformance;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks a subclass that runs contract tests on a real system. A test named by a {@link KnownDifference} must fail and
 * every other test must pass, so a difference can be neither undocumented nor stale.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(ExpectedFailureExtension.class)
public @interface ExpectedDifferences {
    /** The {@link KnownDifferences} class. */
    Class<?> value();
}

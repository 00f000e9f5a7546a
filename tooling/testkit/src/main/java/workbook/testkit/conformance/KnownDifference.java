package workbook.testkit.conformance;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a test in a {@link KnownDifferences} class that demonstrates how the real system differs from the workbook. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface KnownDifference {
    /** The first cell of this difference's row in the {@link RealSystemsPage}. */
    String value();

    /** The method names of the contract tests that the real system fails for this reason. */
    String[] fails() default {};
}

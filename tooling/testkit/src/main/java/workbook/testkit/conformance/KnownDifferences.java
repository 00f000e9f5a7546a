package workbook.testkit.conformance;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks the test class for one table of the {@link RealSystemsPage}. The class fails unless every row has a
 * {@link KnownDifference} test in it, and every such test has a row.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(DocumentedDifferencesCheck.class)
public @interface KnownDifferences {
    /** The heading above the table. */
    String value();

    /**
     * The {@link ExpectedDifferences} classes. If not empty, they must contain each test in
     * {@link KnownDifference#fails}.
     */
    Class<?>[] contracts() default {};
}

package workbook.testkit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/**
 * Marks a test that calls {@link Interleavings#checkInvariant}, so that mutation testing can exclude it. Lincheck
 * caches the first version of each class, and would run that version in place of every later mutant.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Tag("lincheck")
public @interface ModelChecked {}

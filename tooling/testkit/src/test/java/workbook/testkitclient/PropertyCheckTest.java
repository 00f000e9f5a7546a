package workbook.testkitclient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import org.junit.jupiter.api.Test;
import workbook.testkit.PropertyCheck;

class PropertyCheckTest {
    @Test
    void generatesVariedValuesDeterministically() {
        assertThat(generateValues()).isEqualTo(generateValues());
        assertThat(generateValues().stream().distinct()).hasSizeGreaterThan(50);
    }

    @Test
    void shrinksAFailingValue() {
        assertThatThrownBy(() -> PropertyCheck.checkForAll(
                        Arbitraries.integers().between(0, 10_000),
                        n -> assertThat(n).isLessThan(700)))
                .hasMessageStartingWith("For the input 700 (seed ");
    }

    private static List<String> generateValues() {
        List<String> values = new ArrayList<>();
        PropertyCheck.checkForAll(Arbitraries.strings().alpha().ofMaxLength(8), values::add);
        return values;
    }
}

package workbook.rdd.spi;

import static java.time.DayOfWeek.MONDAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import workbook.rdd.Optional;
import workbook.rdd.Tuple2;

class KeyHashingTest {
    private record Wrapper(Object value, long number) {}

    private record CaseInsensitiveKey(String text) {
        @Override
        public boolean equals(Object other) {
            return other instanceof CaseInsensitiveKey key && key.text.equalsIgnoreCase(text);
        }

        @Override
        public int hashCode() {
            return text.length();
        }
    }

    private record Schedule(List<DayOfWeek> days) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Schedule schedule && schedule.days.equals(days);
        }

        @Override
        public int hashCode() {
            return days.hashCode();
        }
    }

    private static final List<UnaryOperator<Object>> CONTAINERS = List.of(
            value -> value,
            value -> new Tuple2<>(1, value),
            value -> new Wrapper(List.of(new Tuple2<>(value, null)), 7),
            Optional::of,
            Set::of,
            value -> Map.of(1, value));

    @Test
    void hashesAnEnumByItsNameAtAnyDepth() {
        for (UnaryOperator<Object> container : CONTAINERS) {
            assertThat(KeyHashing.computeHash(container.apply(MONDAY)))
                    .as("%s", container.apply(MONDAY))
                    .isEqualTo(container.apply("MONDAY").hashCode());
        }
    }

    @Test
    void usesTheHashCodeOfAValueClass() {
        for (Object key :
                List.of(1.5, 'c', BigDecimal.TEN, LocalDate.EPOCH, new UUID(1, 2), new CaseInsensitiveKey("Ab"))) {
            assertThat(KeyHashing.computeHash(key)).as("%s", key).isEqualTo(key.hashCode());
        }
    }

    @Test
    void rejectsAKeyThatIsComparedByIdentityAtAnyDepth() {
        for (UnaryOperator<Object> container : CONTAINERS) {
            assertThatThrownBy(() -> KeyHashing.computeHash(container.apply(new String[0])))
                    .hasMessageContaining("java.lang.String[] is compared by identity");
            assertThatThrownBy(() -> KeyHashing.computeHash(container.apply(new AtomicLong())))
                    .hasMessageContaining("AtomicLong is compared by identity");
        }
    }

    @Test
    void rejectsACustomHashCodeThatMayUseAnEnum() {
        assertThatThrownBy(() -> KeyHashing.computeHash(new Schedule(List.of(MONDAY))))
                .hasMessageContaining("Schedule contains an enum");
    }

    @Test
    void rejectsAnEnumInAFieldOfAnyDeclaredType() {
        record Box<T>(T value) {
            @Override
            public boolean equals(Object other) {
                return other instanceof Box<?> box && value.equals(box.value);
            }

            @Override
            public int hashCode() {
                return value.hashCode();
            }
        }
        for (UnaryOperator<Object> container : CONTAINERS) {
            assertThatThrownBy(() -> KeyHashing.computeHash(new Box<>(container.apply(MONDAY))))
                    .hasMessageContaining("Box contains an enum");
        }
        assertThat(KeyHashing.computeHash(new Box<>("a"))).isEqualTo("a".hashCode());
    }
}

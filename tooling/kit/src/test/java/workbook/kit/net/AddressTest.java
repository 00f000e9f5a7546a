package workbook.kit.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import workbook.kit.InvalidInputException;

class AddressTest {
    @ParameterizedTest
    @ValueSource(strings = {"localhost:1", "127.0.0.1:65535", "worker-1.example:7077", "[::1]:7077", "[fe80::1%en0]:9"})
    void parseRoundTripsWithToString(String text) {
        assertThat(Address.parse(text)).hasToString(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost:7077", "[::1]:7077"})
    void parseUrlAcceptsAnAddressWithOrWithoutTheScheme(String text) {
        Address expected = Address.parse(text);

        assertThat(expected.toUrl()).isEqualTo("workbook://" + text);
        assertThat(Address.parseUrl(expected.toUrl())).isEqualTo(expected);
        assertThat(Address.parseUrl(text)).isEqualTo(expected);
    }

    @Test
    void parseStripsBracketsFromIpv6Host() {
        assertThat(Address.parse("[::1]:7077")).isEqualTo(new Address("::1", 7077));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "host", ":7077", "host:", "host:-1", "a b:1", "::1:7077", "spark://h:1", "h:99999999999"})
    void parseRejectsMalformedAddress(String text) {
        assertThatThrownBy(() -> Address.parse(text))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("'" + text + "'", "HOST:PORT");
    }

    @ParameterizedTest
    @ValueSource(strings = {"host:0", "host:65536"})
    void parseRejectsPortOutOfRange(String text) {
        assertThatThrownBy(() -> Address.parse(text))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("from 1 to 65535");
    }

    @Test
    void parseEscapesControlCharactersInErrorMessage() {
        assertThatThrownBy(() -> Address.parse("\033[2J:1")).hasMessageStartingWith("'\\u001b[2J:1'");
    }
}

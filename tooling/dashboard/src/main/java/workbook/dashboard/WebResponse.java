package workbook.dashboard;

/** An HTTP response with a text body. */
public record WebResponse(int status, String contentType, String body) {
    public static WebResponse ofText(int status, String message) {
        return new WebResponse(status, "text/plain", message + "\n");
    }

    public static WebResponse ofJson(String json) {
        return new WebResponse(200, "application/json", json + "\n");
    }
}

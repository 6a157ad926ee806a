module com.example.consumer {
    requires io.github.doca4j;

    exports com.example.exported;

    opens com.example.opened to
            io.github.doca4j;
}

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>my-kernels</artifactId>
  <version>1.0-SNAPSHOT</version>

  <properties>
    <maven.compiler.release>22</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <doca4j.version>0.1.0-SNAPSHOT</doca4j.version>
    <!-- What the app is made of. Options such as -I go here, so that all three steps below get them. -->
    <kernels>--name kernels src/main/c</kernels>
    <!-- "mvn verify -Dhardware" fails unless the jar gets an app for a real device. -->
    <hardware>false</hardware>
    <!-- "mvn verify -Dtest.backend=native" runs the tests on a device. -->
    <test.backend>emulator</test.backend>
    <!-- "mvn verify -Ddoca4j.emulator.coverage=target/kernel-coverage" reports which lines of C the tests ran. -->
    <doca4j.emulator.coverage></doca4j.emulator.coverage>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.doca4j</groupId>
      <artifactId>doca4j</artifactId>
      <version>${doca4j.version}</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.5</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>${project.artifactId}</finalName>
    <plugins>
      <!-- Finds a JDK 22 or later for all the steps, even if Maven runs on an older one. -->
      <plugin>
        <artifactId>maven-toolchains-plugin</artifactId>
        <version>3.3.0</version>
        <executions>
          <execution>
            <goals><goal>select-jdk-toolchain</goal></goals>
            <configuration>
              <version>[22,)</version>
              <!-- Without a toolchain, doca4j would get the java of the PATH, which may be older than Maven's. -->
              <useJdk>Never</useJdk>
              <comparator>current,lts,version</comparator>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Otherwise an app that has been renamed or removed would still be tested and shipped. -->
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <version>3.5.0</version>
        <executions>
          <execution>
            <id>remove-old-apps</id>
            <phase>initialize</phase>
            <goals><goal>clean</goal></goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset><directory>target/classes/META-INF/doca4j</directory></fileset>
                <fileset><directory>target/test-classes/META-INF/doca4j</directory></fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <executions>
          <execution>
            <id>doca4j-command-line</id>
            <phase>initialize</phase>
            <goals><goal>copy</goal></goals>
            <configuration>
              <artifact>io.github.doca4j:doca4j:${doca4j.version}:jar:cli</artifact>
              <outputDirectory>target/tools</outputDirectory>
              <stripVersion>true</stripVersion>
            </configuration>
          </execution>
          <execution>
            <id>libraries-beside-the-jar</id>
            <phase>package</phase>
            <goals><goal>copy-dependencies</goal></goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>target/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <configuration>
          <executable>java</executable>
        </configuration>
        <executions>
          <execution>
            <id>generate-interface</id>
            <phase>generate-sources</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <commandlineArgs>-jar target/tools/doca4j-cli.jar generate ${kernels} --interface com.example.Kernels
                --constant MAX_VALUES --output target/generated-sources/doca4j --clangd target/clangd</commandlineArgs>
              <sourceRoot>target/generated-sources/doca4j</sourceRoot>
            </configuration>
          </execution>
          <!-- It follows the copying of resources, so that it sees builds from other machines that are among them. -->
          <execution>
            <id>build-app</id>
            <phase>process-resources</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <commandlineArgs>"-Ddoca4j.emulator.coverage=${doca4j.emulator.coverage}" -jar target/tools/doca4j-cli.jar
                build ${kernels} --require-hardware=${hardware} --output target/classes</commandlineArgs>
            </configuration>
          </execution>
          <!-- The tests get a checked build for the emulator, even where the jar gets one for hardware. -->
          <execution>
            <id>build-app-for-tests</id>
            <phase>generate-test-resources</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <commandlineArgs>"-Ddoca4j.emulator.coverage=${doca4j.emulator.coverage}" -jar target/tools/doca4j-cli.jar
                build ${kernels} --backend emulator --instrumented --output target/test-classes</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <argLine>--enable-native-access=ALL-UNNAMED -Ddoca4j.backend=${test.backend}</argLine>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
        <configuration>
          <archive>
            <manifest>
              <mainClass>com.example.Main</mainClass>
              <addClasspath>true</addClasspath>
              <classpathPrefix>lib/</classpathPrefix>
            </manifest>
            <manifestEntries><Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access></manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

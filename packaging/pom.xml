<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>weir-packaging</artifactId>
  <description>The archive that installs the weir command</description>

  <dependencies>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-harness</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The archive is this module's only product. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.1.4</version>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
      <!-- Lists the bundled libraries. A licence that is not named here fails the build, until someone has read it. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>license-maven-plugin</artifactId>
        <version>2.7.1</version>
        <executions>
          <execution>
            <goals>
              <goal>add-third-party</goal>
            </goals>
            <phase>prepare-package</phase>
            <configuration>
              <outputDirectory>${project.build.directory}/licenses</outputDirectory>
              <force>true</force>
              <excludedScopes>test,provided</excludedScopes>
              <excludedGroups>^dev\.weir$</excludedGroups>
              <failOnMissing>true</failOnMissing>
              <failOnBlacklist>true</failOnBlacklist>
              <includedLicenses>Apache-2.0|BSD-2-Clause|BSD-3-Clause|CDDL-1.1|EPL-2.0|ISC|LGPL-2.1|MIT|MIT-0|Public Domain</includedLicenses>
              <licenseMerges>
                <licenseMerge>Apache-2.0|AL 2.0|Apache 2.0|Apache License 2.0|Apache License Version 2.0|Apache License, Version 2.0|The Apache License, Version 2.0|The Apache Software License, Version 2.0|The Apache Software License, version 2.0</licenseMerge>
                <licenseMerge>BSD-2-Clause|BSD 2-Clause License</licenseMerge>
                <licenseMerge>BSD-3-Clause|BSD 3-Clause|Go License|Eclipse Distribution License - v 1.0</licenseMerge>
                <licenseMerge>CDDL-1.1|CDDL + GPLv2 with classpath exception</licenseMerge>
                <licenseMerge>EPL-2.0|Eclipse Public License - Version 2.0|Eclipse Public License, Version 2.0</licenseMerge>
                <licenseMerge>LGPL-2.1|LGPL-2.1-only|LGPL-2.1-or-later</licenseMerge>
                <licenseMerge>MIT|MIT License|The MIT License|Bouncy Castle Licence</licenseMerge>
              </licenseMerges>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>archive.xml</descriptor>
              </descriptors>
              <finalName>weir-${project.version}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <tarLongFileMode>posix</tarLongFileMode>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- The tests use the finished file, so they run after it is made. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>default-test</id>
            <phase>integration-test</phase>
            <configuration>
              <systemPropertyVariables>
                <weir.archive>${project.build.directory}/weir-${project.version}.tar.gz</weir.archive>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

<doxygenlayout version="1.0">
  <navindex>
    <tab type="mainpage" visible="yes" title="Overview"/>
    <tab type="modules" visible="yes" title="Topics" intro="The API by subject."/>
    <tab type="classlist" visible="yes" title="Classes" intro="Every public type."/>
    <tab type="classmembers" visible="yes" title="Members" intro="Every member, by name."/>
    <tab type="filelist" visible="yes" title="Headers" intro="Every public header."/>
    <tab type="pages" visible="yes" title="Manual"/>
  </navindex>
  <class>
    <includes visible="yes"/>
    <detaileddescription title="Description"/>
    <memberdecl>
      <nestedclasses title="Types"/>
      <publictypes title="Aliases and enums"/>
      <publicattributes title="Fields"/>
      <publicstaticattributes title="Constants"/>
      <publicstaticmethods title="Static functions"/>
      <publicmethods title="Functions"/>
      <membergroups/>
      <friends title="Operators"/>
    </memberdecl>
    <memberdef>
      <typedefs title="Aliases"/>
      <enums title="Enums"/>
      <constructors title="Construction"/>
      <functions title="Functions in detail"/>
      <related title="Operators in detail"/>
      <variables title="Fields in detail"/>
    </memberdef>
  </class>
  <group>
    <detaileddescription title="Description"/>
    <memberdecl>
      <nestedgroups title="Topics"/>
      <namespaces title="Namespaces"/>
      <classes title="Types"/>
      <concepts title="Concepts"/>
      <typedefs title="Aliases"/>
      <enums title="Enums"/>
      <functions title="Functions"/>
      <variables title="Constants"/>
      <defines title="Macros"/>
    </memberdecl>
    <memberdef>
      <typedefs title="Aliases in detail"/>
      <enums title="Enums in detail"/>
      <functions title="Functions in detail"/>
      <variables title="Constants in detail"/>
      <defines title="Macros in detail"/>
    </memberdef>
  </group>
</doxygenlayout>

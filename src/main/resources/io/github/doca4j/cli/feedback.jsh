// jshell's own modes cut a variable's value at 80 characters, which would hide an app's signatures. They do not exist
// yet when this file is read, so none can be copied.
/set mode doca4j -command
/set prompt doca4j "\njshell> " "   ...> "
/set truncation doca4j 10000
/set format doca4j display "{name} ==> {value}{post}" vardecl,varinit,varvalue,assignment,expression-added,modified,replaced-primary
/set format doca4j display "{pre}defined {name}{post}" class,interface,enum,annotation,record,method-added,modified,replaced-primary
/set format doca4j display "{pre}{name} cannot be used yet; it lacks or has errors in: {unresolved}{post}{errors}" defined,notdefined-added,modified,replaced,used
/set format doca4j display "{pre}{name} was reset to null{post}" vardecl,varinit-replaced-update-ok
/set format doca4j display "{pre}dropped {name}{post}" dropped-primary

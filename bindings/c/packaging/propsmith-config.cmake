# Defines propsmith::shared and propsmith::static.
if(TARGET propsmith::shared)
  return()
endif()
get_filename_component(_propsmith_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(propsmith::shared SHARED IMPORTED)
set_target_properties(propsmith::shared PROPERTIES
  IMPORTED_LOCATION "${_propsmith_root}/lib/@SHARED@"
  IMPORTED_IMPLIB "${_propsmith_root}/lib/@SHARED@.lib"
  INTERFACE_INCLUDE_DIRECTORIES "${_propsmith_root}/include")

set(_propsmith_system @SYSTEM_LIBRARIES@)
# CMake would take the two words for two libraries.
string(REPLACE "-framework;" "-framework " _propsmith_system "${_propsmith_system}")
add_library(propsmith::static STATIC IMPORTED)
set_target_properties(propsmith::static PROPERTIES
  IMPORTED_LOCATION "${_propsmith_root}/lib/@STATIC@"
  INTERFACE_INCLUDE_DIRECTORIES "${_propsmith_root}/include"
  INTERFACE_LINK_LIBRARIES "${_propsmith_system}")

unset(_propsmith_root)
unset(_propsmith_system)

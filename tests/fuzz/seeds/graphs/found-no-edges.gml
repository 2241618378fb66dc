Creator "x"
graph [
 directed 1
 node [ id 1 label "A &#228;" graphource 1 target 2 value 3e1 ]
]

Creator "x"
graph [
 directed 1
 node [ id 1 label "A &#228;" graphics [ x 1.0 y 2 ] ]
 node [ id 2 ]
 edge [ source 1 target 2 value 3e1 ]
]
